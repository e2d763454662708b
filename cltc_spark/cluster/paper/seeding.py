"""The paper's initial centres (section 4.1): documents that are as unlike each other as possible."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from cltc_spark.cluster.paper.space import VectorSpace
from cltc_spark.cluster.parameters import PaperParameters
from cltc_spark.maths.arrays import DECIMALS, TINY, Floats, dense
from cltc_spark.maths.rows import Dataset, Rows


class _Candidate(NamedTuple):
    log_product: float
    fingerprint: int  # breaks ties in the same way for any partitioning
    row: sparse.csr_array | None


def minimum_similarity_seeds(
    data: Dataset, sample: Rows, space: VectorSpace, clusters: int, parameters: PaperParameters
) -> Floats:
    """clusters × words, from normalised rows. There are fewer seeds if the distinct rows run out.

    The first two are the sample's least similar pair (step 1.1). Each further seed takes one pass: it is the document
    with the smallest Π (1 + cos) / 2 over the seeds so far (steps 1.2 to 1.4). The paper multiplies the cosines
    themselves, which fails on zero and on negative ones.
    """
    searched = sample.sample(parameters.pair_search_size)
    seeds = space.centres(_least_similar_pair(searched.counts, space))[:clusters]
    while len(seeds) < clusters:
        best = data.sum(_least_similar_row, seeds, _better_candidate)
        if best.row is None:
            break
        seeds = np.vstack([seeds, space.centres(best.row.toarray())])
    return seeds


def _least_similar_pair(rows: sparse.csr_array, space: VectorSpace) -> Floats:
    """Two rows, or only one if all are alike."""
    points = space.project(rows)
    cosines = dense(points @ points.T).round(DECIMALS)
    pair = np.unravel_index(cosines.argmin(), cosines.shape)
    return dense(rows[np.unique(pair)])


def _least_similar_row(rows: Rows, seeds: Floats) -> _Candidate:
    cosines = rows.counts @ seeds.T
    eligible = np.flatnonzero(cosines.max(axis=1) < 1 - TINY)  # not the same as a seed
    if not len(eligible):
        return _Candidate(np.inf, 0, None)
    similarities = np.maximum((1 + cosines[eligible]) / 2, TINY)
    log_products = np.log(similarities).sum(axis=1).round(DECIMALS)
    best = np.lexsort((rows.fingerprint[eligible], log_products))[0]
    row = eligible[best]
    return _Candidate(float(log_products[best]), int(rows.fingerprint[row]), rows.counts[[row]])


def _better_candidate(first: _Candidate, second: _Candidate) -> _Candidate:
    return min(first, second, key=lambda candidate: (candidate.log_product, candidate.fingerprint))
