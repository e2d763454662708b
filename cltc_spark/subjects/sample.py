"""One pass that fetches a random sample of the results that have one label, and what the sample says of them all."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow.compute as pc
from pyspark import RDD

from cltc_spark.classify.model import Classifier
from cltc_spark.corpus.batch import Batch
from cltc_spark.corpus.vectorizer import Vectorizer
from cltc_spark.engine.jobs import broadcast, tree_reduce
from cltc_spark.maths.arrays import Floats, Integers
from cltc_spark.maths.rows import Rows
from cltc_spark.output.outcomes import MOST_SCORES, screen
from cltc_spark.output.stats import RunStats
from cltc_spark.subjects.parameters import SubjectParameters

_FINGERPRINTS = 2.0**64
_SLACK = 1.2  # the sample is sought among this many times the results that should hold it, so it is seldom short


@dataclass(frozen=True)
class OtherSample:
    """The texts with the other label whose fingerprints are among the smallest `share` of all possible ones."""

    rows: Rows  # each text once, in the order of the fingerprints
    results: Integers  # how many results have each text
    share: float  # fingerprints are uniform, so this is any text's chance to be here

    @classmethod
    def merged(cls, samples: Sequence[Self], size: int) -> Self:
        """At most `size` texts. The first that is left out sets the share, as in a k-minimum-values sketch."""
        rows = Rows.stack([sample.rows for sample in samples])
        order = np.lexsort((rows.language, rows.fingerprint))  # copies may have been given different languages
        fingerprints, first, text = np.unique(rows.fingerprint[order], return_index=True, return_inverse=True)
        results = np.bincount(text, np.concatenate([sample.results for sample in samples])[order]).astype(np.int64)
        share = min([sample.share for sample in samples] + (fingerprints[size:][:1] / _FINGERPRINTS).tolist())
        return cls(rows[order[first[:size]]], results[:size], share)

    def estimates(self, max_scaled_copies: int) -> Floats:
        """The results that each text stands for: its own ÷ `share`, which is the Horvitz-Thompson estimator.

        Copies beyond `max_scaled_copies` count only once, or one error page would stand for most of a crawl.
        """
        scaled = np.minimum(self.results, max_scaled_copies)
        return np.asarray(scaled / self.share + (self.results - scaled))


def sample_other(batches: RDD[Batch], model: Classifier, stats: RunStats, parameters: SubjectParameters) -> OtherSample:
    """Labels a share of the input's `batches` again. `stats` tell how large a share is needed."""
    size = parameters.sample_size
    needed = _SLACK * size / stats.by_answer()[model.other_label]
    # The report's sample must lie within it, even where copies make the counts promise more texts than there are.
    shown = np.asarray(stats.sample["fingerprint"]).max() / _FINGERPRINTS if stats.sample is not None else 0
    share = min(1.0, max(min(needed, parameters.max_scanned / stats.documents), float(shown)))

    with broadcast(batches.context, model) as sent:

        def search(items: Iterable[Batch]) -> Iterator[OtherSample]:
            for batch in items:
                for part in batch.slices(max(1, MOST_SCORES // sent.value.width)):
                    rows = _other_rows(part, sent.value, share)
                    yield OtherSample.merged([OtherSample(rows, np.ones(len(rows), np.int64), share)], size)

        return tree_reduce(batches.mapPartitions(search), lambda *both: OtherSample.merged(both, size))


def _other_rows(batch: Batch, model: Classifier, share: float) -> Rows:
    is_drawn = np.asarray(batch.records["fingerprint"]) / _FINGERPRINTS <= share
    vectorizer = Vectorizer(model.vocabulary.index, across_languages=model.text.repairs)
    rows, places = vectorizer.rows(batch, is_drawn & screen(batch, model.vocabulary.languages).is_accepted)
    labels = model.answer(rows, batch.records["id"].take(places))["label"]
    return rows[np.asarray(pc.equal(labels, model.other_label).fill_null(False))]
