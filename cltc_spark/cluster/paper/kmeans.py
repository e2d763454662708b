"""Cosine (spherical) k-means: steps 2 to 4 of section 4.2. Rows and centres are in the forms that `space` gives."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from cltc_spark.cluster.paper.space import VectorSpace
from cltc_spark.cluster.parameters import PaperParameters
from cltc_spark.cluster.shared.sums import ClusterSums
from cltc_spark.maths.arrays import DECIMALS, TINY, Floats, Integers
from cltc_spark.maths.rows import Dataset, Rows


@dataclass(frozen=True)
class NearestCentre:
    """Assigns a weighted row to the centre with which it has the highest cosine in `space`."""

    space: VectorSpace
    centres: Floats  # clusters × words

    def predict(self, rows: Rows) -> Integers:
        return _nearest(self.scores(rows))

    def scores(self, rows: Rows) -> Floats:
        """documents × clusters: the cosines times the row's length, which does not change their order."""
        scores: Floats = rows.counts @ self.word_weights
        return scores

    @property
    def word_weights(self) -> Floats:
        return self.centres.T

    def cosines(self, weighted: sparse.csr_array) -> Floats:
        """documents × clusters."""
        cosines: Floats = self.space.normalise(weighted) @ self.centres.T
        return cosines


@dataclass(frozen=True)
class CosineKMeansResult:
    centres: Floats  # clusters × words
    sums: ClusterSums
    similarities: list[float]  # in each round, the documents' mean cosine with their centres
    converged: bool
    reseeded: int  # how often a cluster was seeded again


def cosine_kmeans(
    data: Dataset,
    sample: Rows,
    space: VectorSpace,
    seeds: Floats,
    languages: int,
    max_rounds: int,
    parameters: PaperParameters,
) -> CosineKMeansResult:
    """Makes one pass over the normalised rows for each round, until no document moves.

    Unlike in the paper, a cluster that ends tiny is then seeded again inside the largest one, and the rounds go on.
    Its first seed was most likely a junk page, as those are the least similar to everything.
    """
    centres, similarities, reseeded, converged = seeds, list[float](), 0, False
    max_reseeds = parameters.reseeds_per_cluster * len(seeds)
    while not converged and len(similarities) < max_rounds:
        sums, total_similarity = data.sum(_assign, (centres, languages))
        sizes = sums.sizes.sum(axis=0)
        similarities.append(float(total_similarity / sizes.sum()))
        previous, centres = centres, np.where(sizes[:, None] > 0, space.centres(sums.words), centres)
        # Unchanged centres mean unchanged members, so no label has to be kept between passes.
        converged = bool(np.abs(centres - previous).max() < TINY)
        has_tiny_cluster = sizes.min() < parameters.min_relative_size * sizes.mean()
        if converged and has_tiny_cluster and reseeded < max_reseeds:
            seed = _seed_inside(int(sizes.argmax()), sample.counts, centres, space, parameters.reseed_share)
            if seed is not None:
                centres[sizes.argmin()] = seed
                reseeded += 1
                converged = False
    return CosineKMeansResult(centres, sums, similarities, converged, reseeded)


def _nearest(cosines: Floats) -> Integers:
    """Ties, which sparse rows often have, go to the first centre."""
    labels: Integers = cosines.round(DECIMALS).argmax(axis=1)
    return labels


def _assign(rows: Rows, shared: tuple[Floats, int]) -> tuple[ClusterSums, float]:
    """A batch's cluster sums, and the sum of its rows' cosines with their centres."""
    centres, languages = shared
    cosines = rows.counts @ centres.T
    return ClusterSums.of(rows, _nearest(cosines), languages, len(centres)), float(cosines.max(axis=1).sum())


def _seed_inside(
    cluster: int, rows: sparse.csr_array, centres: Floats, space: VectorSpace, share: float
) -> Floats | None:
    """The centre of the `share` of the cluster's members that are nearest to its median member.

    The median is by cosine with the cluster's centre. That member alone, as a seed, would attract no others.
    """
    members = rows[_nearest(rows @ centres.T) == cluster]
    size = members.shape[0]
    if size < 2:
        return None
    median = _closest_first(members, centres[cluster])[size // 2]
    median_centre = space.centres(members[[median]].toarray())[0]
    neighbours = _closest_first(members, median_centre)[: max(1, int(share * size))]
    seed: Floats = space.centres(members[neighbours].sum(axis=0)[None])[0]
    return seed


def _closest_first(rows: sparse.csr_array, centre: Floats) -> Integers:
    return np.argsort(-(rows @ centre).round(DECIMALS), kind="stable")
