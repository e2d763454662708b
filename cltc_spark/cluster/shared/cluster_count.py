"""The number of clusters on which independent runs agree best."""

from typing import NamedTuple

import numpy as np

from cltc_spark.cluster.shared.consensus import consensus
from cltc_spark.maths.agreement import adjusted_rand_index
from cltc_spark.maths.arrays import Floats, Integers, cross_counts

CANDIDATES = (2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 14, 16, 20, 25, 30)
DIMENSIONS = 100
_DOCUMENTS = 2000
_SMALLEST_CLUSTER = 3  # on average; runs agree trivially when nearly every document is alone
_COARSENESS = 0.5  # runs agree too easily on two or three clusters, so a candidate loses this much over its number


class Candidate(NamedTuple):
    clusters: int
    agreement: float  # mean adjusted Rand index between the runs and their consensus
    score: float


def chosen_count(latent: Floats, language: Integers) -> tuple[int, list[Candidate]]:
    some = np.linspace(0, len(latent) - 1, min(len(latent), _DOCUMENTS)).astype(int)
    scored = []
    for count in CANDIDATES:
        if count <= max(min(2, len(some)), len(some) // _SMALLEST_CLUSTER):
            agreed, runs = consensus(latent[some], language[some], count, starts=2)
            agreement = float(np.mean([adjusted_rand_index(cross_counts(agreed, run, (count, count))) for run in runs]))
            scored.append(Candidate(count, agreement, agreement - _COARSENESS / count))
    return max(scored, key=lambda candidate: candidate.score).clusters if scored else 1, scored
