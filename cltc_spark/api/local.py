"""A saved model that answers in the caller's own process, without Spark or a JVM."""

import functools
import os
import threading
from collections.abc import Iterable, Mapping, Set
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from cltc_spark.commands.saved_model import answering, load_model
from cltc_spark.corpus.batch import Batch
from cltc_spark.corpus.frame_rows import TEXT_FIELDS, field_positions, records_of, text_of, with_keywords
from cltc_spark.errors import UserError
from cltc_spark.ingest.roles import INPUT
from cltc_spark.ingest.segmenting import segment
from cltc_spark.models.protocol import Model
from cltc_spark.output.outcomes import answers_by_row, row_schema
from cltc_spark.readers.records import Schema
from cltc_spark.settings import ColumnOptions
from cltc_spark.storage import Storage, is_local
from cltc_spark.storage.pointer import MARKER, through_pointer

_ONE_AT_A_TIME = threading.Lock()  # all of a process's models share the stemmers and the tables of tokens
_TEXT_TYPES = (str, bytes, bytearray)


def load(path: str | os.PathLike[str]) -> "LocalModel":
    """Opens the `model` folder of `classify` or `cluster`, the output that holds it, or a saved Spark ML model."""
    given, storage = os.fspath(path), Storage()
    if not is_local(given) and not given.startswith("file:"):
        raise UserError(
            f"`load` reads only local disks, and {given.partition(':')[0]}: needs Hadoop's JVM: "
            'copy the model\'s folder to a local disk, or use run("predict", ...) or a Spark ML stage'
        )
    folder = storage.locate(given)
    is_output = os.path.exists(f"{folder}/{MARKER}")
    return LocalModel(load_model(storage, through_pointer(storage, f"{folder}/model" if is_output else folder)))


class LocalModel:
    """A classifier or a clusterer, from `load`. Threads may share it."""

    def __init__(self, model: Model) -> None:
        self.model = model

    def __repr__(self) -> str:
        model, languages = self.model, ", ".join(self.model.vocabulary.languages)
        return f"<LocalModel: {model.width} {model.answer_column}s, in {languages}>"

    def predict(
        self, texts: str | bytes | Iterable[Any] | pd.DataFrame, *, vectors: bool = False, **columns: str
    ) -> pd.DataFrame:
        """The answers of `cltc predict`, with `lang` and `reason`: one row for each text, under the input's index.

        A row that the command would reject has null answers, and its `reason`. A frame needs a `text` or `html` column,
        and keywords such as `text_column` name others. Its ids, if it has any, come back as `id`. With
        `vectors`, a clusterer adds the column `vector`.
        """
        model = self._with_vectors if vectors else self.model
        given = _fields(texts, columns)
        cells = {field: [_plain(cell) for cell in column] for field, column in given.items()}
        records = ((0, record) for record in records_of(cells, Schema()))
        with _ONE_AT_A_TIME:
            batches = (Batch.of(INPUT, block) for block in segment(records, model.text))
            tables = [table for batch in batches for table in answers_by_row(batch, model)]
        answers = pa.concat_tables(tables) if tables else row_schema(model).empty_table()
        own = {"id": given["id"].array.copy()} if "id" in given else {}
        index = texts.index if isinstance(texts, pd.Series | pd.DataFrame) else None
        cells = own | {name: _for_pandas(answers[name]) for name in answers.column_names}
        return pd.DataFrame(cells, index, copy=False)

    @functools.cached_property
    def _with_vectors(self) -> Model:
        try:
            return answering(self.model, vectors=True)
        except UserError as error:
            raise with_keywords(error) from None


def _fields(texts: Any, columns: Mapping[str, str]) -> dict[str, Any]:
    """The cells of each field that the input has."""
    if isinstance(texts, pd.DataFrame):
        try:
            schema = Schema(ColumnOptions.from_mapping(columns).columns)
        except UserError as error:
            raise with_keywords(error) from None
        positions = field_positions(texts.columns, schema, (*TEXT_FIELDS, "id"))
        return {field: texts.iloc[:, position] for field, position in positions.items()}
    if columns:
        raise UserError(f"{next(iter(columns))} needs a DataFrame: give one, or drop the keyword")
    if isinstance(texts, _TEXT_TYPES) or _is_missing(texts):
        return {"text": [texts]}
    if hasattr(texts, "sparkSession"):
        raise UserError("predict takes no Spark DataFrame: use a Spark ML stage's transform, or toPandas()")
    # Iterating a mapping or another library's table gives its keys or its columns, and a set has no order.
    is_rows = isinstance(texts, Iterable) and not isinstance(texts, Mapping | Set) and not hasattr(texts, "columns")
    cells = [cell.as_py() if isinstance(cell, pa.Scalar) else cell for cell in texts] if is_rows else [texts]
    for cell in cells:
        if not (isinstance(cell, _TEXT_TYPES) or pd.api.types.is_scalar(cell)) or not is_rows:
            raise UserError(f"predict got a {type(cell).__name__} for a text: give strings, or a pandas DataFrame")
    return {"text": cells}


def _is_missing(value: Any) -> bool:
    return bool(pd.api.types.is_scalar(value) and pd.isna(value))


def _plain(cell: Any) -> Any:
    """Lists and dictionaries stay, so that they are read or rejected as in a file."""
    return cell if isinstance(cell, list | dict) else text_of(bytes(cell) if isinstance(cell, bytearray) else cell)


def _for_pandas(column: pa.ChunkedArray) -> Any:
    """A column's type does not depend on whether it has nulls. `Table.to_pandas` alone takes a millisecond."""
    if pa.types.is_integer(column.type) or pa.types.is_boolean(column.type):
        return pd.array(column.to_pylist(), "boolean" if column.type == pa.bool_() else "Int32")
    if not pa.types.is_nested(column.type):
        return np.array(column)  # a copy, as Arrow's own memory cannot be written to
    if not pa.types.is_map(column.type):
        return np.fromiter(column.to_pylist(), object)
    maps = column.combine_chunks()
    keys, values, starts = maps.keys.to_pylist(), maps.items.to_numpy().tolist(), maps.offsets.to_pylist()
    rows = (dict(zip(keys[start:end], values[start:end], strict=True)) or None for start, end in pairwise(starts))
    return np.fromiter(rows, object)
