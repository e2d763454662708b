"""The corpus as rows in the vocabulary's columns, on Spark."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyspark import RDD, Broadcast
from scipy import sparse

from cltc_spark.corpus.counts import CorpusCounts, training_rows
from cltc_spark.engine.jobs import broadcast, tree_reduce
from cltc_spark.ingest.manifests import LABELLED
from cltc_spark.ingest.parts import OpenPart, Part
from cltc_spark.maths.rows import Result, Rows, Shared, add
from cltc_spark.text.normalise import label_key
from cltc_spark.text.tokens import hash_of
from cltc_spark.text.vocabulary import Index, places_in

_SAMPLE_SLACK = 1.2


@dataclass(frozen=True)
class Encoder:
    index: Index
    classes: tuple[str, ...] = ()

    def rows(self, opened: OpenPart, chosen: NDArray[np.bool_]) -> tuple[Rows, NDArray[np.intp]]:
        """Those of the chosen records that have a word of the vocabulary, and their places in the block."""
        block, places = opened.block, np.flatnonzero(chosen)
        counts = self.index.encode(block.counts if chosen.all() else block.counts[places], block.keys())
        filled = np.diff(counts.indptr) > 0
        places, starts = places[filled], counts.indptr[np.append(True, filled)]
        counts = sparse.csr_array((counts.data, counts.indices, starts), shape=(len(places), counts.shape[1]))
        records = block.records
        label = np.full(len(block), -1, np.int32)
        if opened.part.role == LABELLED:
            numbers = {label_key(name): number for number, name in enumerate(self.classes)}
            label = _looked_up(opened.labels(), lambda name: numbers.get(label_key(name), -1), -1, np.int32)
        pair = _looked_up(records["pair_id"], lambda name: hash_of("pair", name), 0, np.uint64)
        language = places_in(self.index.languages, records["lang"])
        return Rows(
            counts, language[places], label[places], np.asarray(records["fingerprint"])[places], pair[places]
        ), places

    def no_rows(self) -> Rows:
        counts = sparse.csr_array((0, len(self.index.keys)), dtype=np.float32)
        return Rows(
            counts, np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0, np.uint64), np.empty(0, np.uint64)
        )


def _looked_up(values: pa.ChunkedArray, look_up: Callable[[str], int], missing: int, kind: Any) -> NDArray[Any]:
    encoded = values.combine_chunks().dictionary_encode()
    table = np.array([*map(look_up, encoded.dictionary.to_pylist()), missing], kind)
    return np.asarray(table[np.asarray(encoded.indices.fill_null(-1))])


class RowsRDD:
    """A dataset over any RDD of Rows."""

    def __init__(self, rdd: RDD[Rows]) -> None:
        self.rdd = rdd

    def sum(
        self,
        statistic: Callable[[Rows, Shared], Result],
        shared: Shared,
        combine: Callable[[Result, Result], Result] = add,
    ) -> Result:
        with broadcast(self.rdd.context, shared) as sent:
            return tree_reduce(self.rdd.map(lambda rows: statistic(rows, sent.value)), combine)

    def sample(self, per_language: int) -> Rows:
        return self.sum(Rows.sample, per_language, lambda *both: Rows.stack(both).sample(per_language))


class CorpusRows(RowsRDD):
    """The training documents of one role, or of both: no copies and no rejects."""

    def __init__(self, parts: RDD[Part], census: CorpusCounts, encoder: Broadcast[Encoder], role: str | None) -> None:
        self.parts, self.encoder, self._role = parts, encoder, role
        counted = census.documents(role)
        self.documents: Mapping[str, int] = {language: counted[language] for language in census.vocabulary.languages}
        super().__init__(self._rows(None))

    def sample(self, per_language: int) -> Rows:
        # Fingerprints are uniform, so the counts tell how small one must be, and most rows need not be touched.
        shares = [(_SAMPLE_SLACK * per_language + 100) / max(1, count) for count in self.documents.values()]
        limits = np.array([*shares, 0]) * 2.0**64
        sample = RowsRDD(self._rows(limits)).sample(per_language)
        # The counts include documents that have no word of the vocabulary, so a limit may prove too tight.
        is_short = np.bincount(sample.language, minlength=len(shares)) < per_language
        if (is_short & (np.array(shares) < 1)).any():
            return RowsRDD(self._rows(np.where([*is_short, False], np.inf, limits))).sample(per_language)
        return sample

    def no_rows(self) -> Rows:
        return self.encoder.value.no_rows()

    def _rows(self, limits: NDArray[np.float64] | None) -> RDD[Rows]:
        sent, role, is_empty = self.encoder, self._role, not any(self.documents.values())

        def encode(partition: int, parts: Iterable[Part]) -> Iterator[Rows]:
            encoder = sent.value
            if partition == 0 and is_empty:
                yield encoder.no_rows()
            for opened in (part.open() for part in parts if role in (None, part.role)):
                chosen, records = training_rows(opened), opened.block.records
                if limits is not None:
                    language = places_in(encoder.index.languages, records["lang"])
                    chosen &= np.asarray(records["fingerprint"]) <= limits[language]
                yield encoder.rows(opened, chosen)[0]

        return self.parts.mapPartitionsWithIndex(encode)
