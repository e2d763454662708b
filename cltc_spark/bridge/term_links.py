"""All of a bridge's links between terms, by key, in a form that can be stored and used without the lexicon."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.bridge.bridge import Bridge
from cltc_spark.storage import Storage
from cltc_spark.text.vocabulary import Vocabulary

LINKS_FILE = "links.parquet"


@dataclass(frozen=True)
class TermLinks:
    """The terms are the vocabulary's, and then the lexicon's others, which a query or a later document may have."""

    keys: NDArray[np.uint64]
    languages: pa.Array  # of each term
    weights: sparse.csr_array  # terms × terms, with each link once

    @classmethod
    def of(cls, bridge: Bridge) -> Self:
        """Within the vocabulary the translation's weights hold, as they add compounds, names and an encoder's links."""
        lexicon, vocabulary = bridge.lexicon, bridge.translation.vocabulary
        sides = (lexicon.headwords, lexicon.glosses)
        keys = np.concatenate([side.keys for side in sides])
        spans = [(code, span.stop - span.start) for side in sides for code, span in side.spans.items()]
        languages = pa.concat_arrays([pa.repeat(code, count) for code, count in spans])
        columns = vocabulary.index.find(keys)
        is_new = columns < 0
        columns[is_new] = len(vocabulary) + np.arange(is_new.sum())

        within, listed = bridge.translation.weights.tocoo(), lexicon.variant_weights.tocoo()
        headwords, glosses = columns[listed.row], columns[len(lexicon.headwords.keys) + listed.col]
        beyond = np.maximum(headwords, glosses) >= len(vocabulary)
        places = np.append(within.row, headwords[beyond]), np.append(within.col, glosses[beyond])
        keys = np.append(np.asarray(vocabulary.table["key"]), keys[is_new])
        values = np.append(within.data, listed.data[beyond]).astype(np.float32)
        languages = pa.concat_arrays([vocabulary.table["lang"].combine_chunks(), languages.filter(is_new)])
        return cls(keys, languages, sparse.csr_array((values, places), (len(keys), len(keys))))

    @classmethod
    def without_links(cls, vocabulary: Vocabulary) -> Self:
        weights = sparse.csr_array((len(vocabulary), len(vocabulary)), dtype=np.float32)
        return cls(np.asarray(vocabulary.table["key"]), vocabulary.table["lang"].combine_chunks(), weights)

    def save(self, storage: Storage, model_folder: str) -> None:
        starts = self.weights.indptr.astype(np.int32)
        lists = {"links": self.weights.indices.astype(np.int32), "weights": self.weights.data}
        columns = {name: pa.ListArray.from_arrays(starts, values) for name, values in lists.items()}
        table = pa.table({"key": self.keys, "lang": self.languages, **columns})
        storage.write_parquet(f"{model_folder}/{LINKS_FILE}", table)

    @classmethod
    def load(cls, storage: Storage, model_folder: str) -> Self | None:
        """None for a model that was stored without links."""
        path = f"{model_folder}/{LINKS_FILE}"
        if storage.of(path).stat(path) is None:
            return None
        table = storage.read_parquet(path)
        links, weights = table["links"].combine_chunks(), table["weights"].combine_chunks()
        arrays = tuple(map(np.array, (weights.values, links.values, links.offsets)))
        matrix = sparse.csr_array(arrays, shape=(len(table), len(table)))
        return cls(np.asarray(table["key"]), table["lang"].combine_chunks(), matrix)
