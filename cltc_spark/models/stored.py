"""The format in which classifiers and clusterers are stored."""

import json
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import xxhash
from numpy.typing import NDArray

from cltc_spark import __version__
from cltc_spark.errors import UserError, check_format
from cltc_spark.storage import Storage
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.vocabulary import Vocabulary

FORMAT_VERSION = 2


@dataclass(frozen=True)
class StoredModel:
    """`model.json`, and `words.parquet` with one row for each column of the vocabulary."""

    kind: str  # the job that made it
    text: TextSettings
    vocabulary: Vocabulary
    arrays: dict[str, NDArray[Any]]  # each is vocabulary × something
    parameters: dict[str, Any]  # the rest, as JSON
    format_version: int = FORMAT_VERSION

    def save(self, storage: Storage, folder: str) -> None:
        table = self.vocabulary.table
        for name, array in self.arrays.items():
            starts = np.arange(len(array) + 1, dtype=np.int32) * array.shape[1]
            table = table.append_column(name, pa.ListArray.from_arrays(starts, np.ravel(array)))
        storage.write_parquet(f"{folder}/words.parquet", table)
        description = {
            "format_version": self.format_version,
            "kind": self.kind,
            "written_by": f"cltc-spark {__version__}",
            "languages": self.vocabulary.languages,
            "text": asdict(self.text),
            "arrays": {name: array.shape[1] for name, array in self.arrays.items()},
            "parameters": self.parameters,
            "words_hash": xxhash.xxh3_64_hexdigest(storage.of(folder).read(f"{folder}/words.parquet")),
        }
        storage.write_json(f"{folder}/model.json", description)

    @classmethod
    def load(cls, storage: Storage, folder: str) -> Self:
        if storage.of(folder).stat(f"{folder}/model.json") is None:
            raise UserError(f"{folder} is not a model: give the `model` folder in the output of classify or cluster")
        try:
            description = storage.read_json(f"{folder}/model.json")
            check_format(f"the model {folder}", description["format_version"], FORMAT_VERSION)
            words = storage.of(folder).read(f"{folder}/words.parquet")
            if description.get("words_hash") not in (None, xxhash.xxh3_64_hexdigest(words)):  # version 1 has none
                raise UserError(f"the model {folder} is damaged (words.parquet has changed): copy it again, whole")
            table, widths = pq.ParquetFile(pa.BufferReader(words)).read(use_threads=False), description["arrays"]
            arrays = {
                name: table[name].combine_chunks().flatten().to_numpy().reshape(table.num_rows, width)
                for name, width in widths.items()
            }
            vocabulary = Vocabulary(tuple(description["languages"]), table.drop_columns(list(widths)).combine_chunks())
            text = TextSettings.from_json(description["text"])
            kind, parameters = description["kind"], description["parameters"]
            return cls(kind, text, vocabulary, arrays, parameters, description["format_version"])
        except (
            json.JSONDecodeError,
            UnicodeDecodeError,
            KeyError,
            TypeError,
            FileNotFoundError,
            pa.ArrowInvalid,
        ) as error:
            raise UserError(f"the model {folder} is damaged ({error}): copy it again, whole") from error
