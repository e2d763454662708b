"""The paper's choice of first centres: documents that are as unlike each other as possible."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from cltc_spark.cluster.paper.space import Space
from cltc_spark.maths.arrays import DECIMALS, TINY, Floats, dense
from cltc_spark.maths.rows import Dataset, Rows

PAIR_SEARCH = 1500  # documents of each language among which the first two seeds are sought, as that costs N²


class _Candidate(NamedTuple):
    log_product: float
    fingerprint: int
    row: sparse.csr_array | None


def minimum_similarity_seeds(data: Dataset, sample: Rows, space: Space, count: int) -> Floats:
    """One pass over the normalised rows for each seed after the second. Fewer come back if distinct rows run out."""
    seeds = space.centres(_least_similar_pair(sample.sample(PAIR_SEARCH).counts, space))[:count]
    while len(seeds) < count:
        best = data.sum(_least_similar, seeds, _lower)
        if best.row is None:
            break
        seeds = np.vstack([seeds, space.centres(best.row.toarray())])
    return seeds


def _least_similar_pair(rows: sparse.csr_array, space: Space) -> Floats:
    points = space.project(rows)
    cosines = dense(points @ points.T).round(DECIMALS)
    return dense(rows[np.unique(np.unravel_index(cosines.argmin(), cosines.shape))])


def _least_similar(rows: Rows, seeds: Floats) -> _Candidate:
    cosines = rows.counts @ seeds.T
    eligible = np.flatnonzero(cosines.max(axis=1) < 1 - TINY)
    if not len(eligible):
        return _Candidate(np.inf, 0, None)
    # (1 + cos) / 2, as a product of cosines breaks on zero and on negative ones.
    log_products = np.log(np.maximum((1 + cosines[eligible]) / 2, TINY)).sum(axis=1).round(DECIMALS)
    place = np.lexsort((rows.fingerprint[eligible], log_products))[0]
    row = eligible[place]
    return _Candidate(float(log_products[place]), int(rows.fingerprint[row]), rows.counts[[row]])


def _lower(first: _Candidate, second: _Candidate) -> _Candidate:
    return min(first, second, key=lambda candidate: candidate[:2])
