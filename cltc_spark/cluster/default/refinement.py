"""Rounds of placing documents by their topics' words and counting those words again."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cltc_spark.cluster.default.naive_bayes import Topics
from cltc_spark.cluster.shared.sums import Tally
from cltc_spark.maths.arrays import Integers
from cltc_spark.maths.rows import Dataset, Rows

_SAMPLE_ROUNDS, _CORPUS_ROUNDS = 5, 3  # further rounds only let the clusters drift
_SETTLED = 0.01  # the share of documents that may still move

Smooth = Callable[[Tally], Topics]


@dataclass(frozen=True)
class Refined:
    tally: Tally
    moved: list[float]  # in each round, the share of the sample that changed its cluster

    @property
    def converged(self) -> bool:
        return self.moved[-1] <= _SETTLED


def refine_sample(sample: Rows, cluster: Integers, languages: int, smooth: Smooth, max_rounds: int) -> Refined:
    count, moved = int(cluster.max()) + 1, []
    tally = Tally.of(sample, cluster, languages, count)
    for _ in range(min(max_rounds, _SAMPLE_ROUNDS)):
        before, cluster = cluster, smooth(tally).scores_without_self(sample, cluster).argmax(axis=1)
        # The number of clusters is fixed by now: one that would dissolve keeps its members.
        while len(lost := np.setdiff1d(before, cluster)):
            cluster = np.where(np.isin(before, lost), before, cluster)
        moved.append(float(np.mean(before != cluster)))
        tally = Tally.of(sample, cluster, languages, count)
        if moved[-1] <= _SETTLED:
            break
    return Refined(tally, moved)


def refine_corpus(data: Dataset, sample: Rows, refined: Refined, smooth: Smooth, max_rounds: int) -> Refined:
    """One pass for each round. In a corpus larger than the sample, one document barely holds itself in place."""
    topics = smooth(refined.tally)
    cluster = topics.place(sample)
    for _ in range(min(max_rounds, _CORPUS_ROUNDS)):
        tally = data.sum(_count_again, topics)
        topics = smooth(tally)
        before, cluster = cluster, topics.place(sample)
        if len(np.setdiff1d(before, cluster)):
            break
        refined = Refined(tally, [*refined.moved, float(np.mean(before != cluster))])
        if refined.converged:
            break
    return refined


def _count_again(rows: Rows, topics: Topics) -> Tally:
    return Tally.of(rows, topics.place(rows), *topics.sizes.shape)
