"""Cosine k-means, one pass over the normalised rows for each round."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from cltc_spark.cluster.paper.space import Space
from cltc_spark.cluster.shared.sums import Tally
from cltc_spark.maths.arrays import DECIMALS, TINY, Floats, Integers
from cltc_spark.maths.rows import Dataset, Rows

_STARVED = 0.05  # of the mean size: a cluster this small grew from a junk page, not from a topic


@dataclass(frozen=True)
class Centres:
    space: Space
    weights: Floats  # clusters × words

    def place(self, rows: Rows) -> Integers:
        return nearest(rows.counts @ self.weights.T)

    def cosines(self, weighted: sparse.csr_array) -> Floats:
        cosines: Floats = self.space.normalise(weighted) @ self.weights.T
        return cosines


@dataclass(frozen=True)
class KMeans:
    centres: Floats  # clusters × words
    tally: Tally
    similarities: list[float]  # in each round, the documents' mean cosine with their centres
    converged: bool
    reseeded: int


def cosine_kmeans(data: Dataset, sample: Rows, space: Space, seeds: Floats, languages: int, max_rounds: int) -> KMeans:
    """Runs until no document moves. A cluster that ends up starved starts again inside the largest one."""
    centres, history, reseeded, converged = seeds, list[float](), 0, False
    while not converged and len(history) < max_rounds:
        tally, similarity = data.sum(_members, (centres, languages))
        sizes = tally.sizes.sum(axis=0)
        history.append(float(similarity / sizes.sum()))
        before, centres = centres, np.where(sizes[:, None] > 0, space.centres(tally.words), centres)
        converged = bool(np.abs(centres - before).max() < TINY)  # the same members, with nothing kept per document
        if converged and sizes.min() < _STARVED * sizes.mean() and reseeded < 2 * len(seeds):
            part = _part_of(sample.counts, centres, int(sizes.argmax()), space)
            if part is not None:
                centres[sizes.argmin()], reseeded, converged = part, reseeded + 1, False
    return KMeans(centres, tally, history, converged, reseeded)


def nearest(cosines: Floats) -> Integers:
    """Ties, which sparse rows often have, go to the first centre."""
    best: Integers = cosines.round(DECIMALS).argmax(axis=1)
    return best


def _members(rows: Rows, shared: tuple[Floats, int]) -> tuple[Tally, float]:
    centres, languages = shared
    cosines = rows.counts @ centres.T
    return Tally.of(rows, nearest(cosines), languages, len(centres)), float(cosines.max(axis=1).sum())


def _part_of(rows: sparse.csr_array, centres: Floats, cluster: int, space: Space) -> Floats | None:
    """The centre of the quarter of a cluster that is nearest to its median member. One page would attract none."""
    members = rows[nearest(rows @ centres.T) == cluster]
    size = members.shape[0]
    if size < 2:
        return None
    median = _closest_first(members, centres[cluster])[size // 2]
    neighbours = _closest_first(members, space.centres(members[[median]].toarray())[0])[: max(1, size // 4)]
    centre: Floats = space.centres(members[neighbours].sum(axis=0)[None])[0]
    return centre


def _closest_first(rows: sparse.csr_array, centre: Floats) -> Integers:
    return np.argsort(-(rows @ centre).round(DECIMALS), kind="stable")
