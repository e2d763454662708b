"""From a batch, which has a word list of its own, to rows in the vocabulary's columns."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.corpus.batch import Batch
from cltc_spark.ingest.roles import LABELLED
from cltc_spark.maths.rows import Rows
from cltc_spark.text.labels import label_key
from cltc_spark.text.tokens import hash_of, native_keys
from cltc_spark.text.vocabulary import Index, places_in


@dataclass(frozen=True)
class Vectorizer:
    index: Index
    classes: tuple[str, ...] = ()
    across_languages: bool = False  # whether an English document's 银行, if it has no column, takes the Chinese one

    def rows(self, batch: Batch, chosen: NDArray[np.bool_]) -> tuple[Rows, NDArray[np.intp]]:
        """Those of the chosen records that have a word of the vocabulary, and their places in the batch."""
        records, places = batch.records, np.flatnonzero(chosen)
        keys = batch.word_keys
        if self.across_languages:
            keys = np.where(self.index.find(keys) < 0, native_keys(batch.words, self.index.languages), keys)
        counts = self.index.encode(batch.counts if chosen.all() else batch.counts[places], keys)
        is_filled = np.diff(counts.indptr) > 0
        places, starts = places[is_filled], counts.indptr[np.append(True, is_filled)]  # drops rows without a copy
        counts = sparse.csr_array((counts.data, counts.indices, starts), shape=(len(places), counts.shape[1]))
        label = np.full(len(batch), -1, np.int32)
        if batch.role == LABELLED:
            numbers = {label_key(name): number for number, name in enumerate(self.classes)}
            label = _looked_up(records["label"], lambda name: numbers.get(label_key(name), -1), -1, np.int32)
        pair = _looked_up(records["pair_id"], lambda name: hash_of("pair", name), 0, np.uint64)
        language, fingerprint = places_in(self.index.languages, records["lang"]), np.asarray(records["fingerprint"])
        return Rows(counts, language[places], label[places], fingerprint[places], pair[places]), places

    def no_rows(self) -> Rows:
        counts = sparse.csr_array((0, len(self.index.keys)), dtype=np.float32)
        places, hashes = np.empty(0, np.int32), np.empty(0, np.uint64)
        return Rows(counts, places, places, hashes, hashes)


def _looked_up(values: pa.ChunkedArray, look_up: Callable[[str], int], missing: int, kind: Any) -> NDArray[Any]:
    """Calls `look_up` once for each distinct value."""
    encoded = values.combine_chunks().dictionary_encode()
    table = np.array([*map(look_up, encoded.dictionary.to_pylist()), missing], kind)
    return np.asarray(table[np.asarray(encoded.indices.fill_null(-1))])
