"""The `Dataset` protocol on Spark: the passes that a method makes over the corpus."""

from collections.abc import Callable, Iterable, Iterator, Mapping

import numpy as np
from numpy.typing import NDArray
from pyspark import RDD, Broadcast

from cltc_spark.corpus.batch import Batch, Status
from cltc_spark.corpus.vectorizer import Vectorizer
from cltc_spark.engine.jobs import broadcast, tree_reduce
from cltc_spark.maths.rows import Result, Rows, Shared, add
from cltc_spark.text.vocabulary import places_in

# A sample is sought among this many times the documents that it needs, and this many more, so it is seldom short.
_SAMPLE_SLACK, _SPARE_DOCUMENTS = 1.2, 100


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
    """The originals of one role, in the vocabulary's columns."""

    def __init__(self, batches: RDD[Batch], documents: Mapping[str, int], vectorizer: Broadcast[Vectorizer]) -> None:
        """`documents` counts the originals in each of the vocabulary's languages, in their order."""
        self.batches, self.documents, self.vectorizer = batches, documents, vectorizer
        super().__init__(self._rows(None))

    def sample(self, per_language: int) -> Rows:
        # Fingerprints are uniform, so the counts tell how small one must be, and most rows need not be vectorized.
        wanted = _SAMPLE_SLACK * per_language + _SPARE_DOCUMENTS
        shares = np.array([wanted / max(1, count) for count in self.documents.values()])
        limits = shares * 2.0**64
        sample = RowsRDD(self._rows(limits)).sample(per_language)
        # The counts include documents that have no word of the vocabulary, so a limit may prove too tight.
        is_short = np.bincount(sample.language, minlength=len(shares)) < per_language
        if (is_short & (shares < 1)).any():
            return RowsRDD(self._rows(np.where(is_short, np.inf, limits))).sample(per_language)
        return sample

    def no_rows(self) -> Rows:
        return self.vectorizer.value.no_rows()

    def _rows(self, limits: NDArray[np.float64] | None) -> RDD[Rows]:
        """`limits` has the largest fingerprint to take in each language."""
        sent, is_empty = self.vectorizer, not any(self.documents.values())

        def vectorize(partition: int, batches: Iterable[Batch]) -> Iterator[Rows]:
            vectorizer = sent.value
            if partition == 0 and is_empty:  # a pass needs something to reduce
                yield vectorizer.no_rows()
            for batch in batches:
                chosen = batch.having(Status.ORIGINAL)
                if limits is not None:
                    language = places_in(vectorizer.index.languages, batch.records["lang"])
                    chosen &= (language >= 0) & (np.asarray(batch.records["fingerprint"]) <= limits[language])
                yield vectorizer.rows(batch, chosen)[0]

        return self.batches.mapPartitionsWithIndex(vectorize)
