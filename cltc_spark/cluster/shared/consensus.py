"""Clusters of a sample's latent vectors that many k-means runs agree on.

The best k-means objective often splits a large topic and merges two close ones, and which it does changes with the
number of dimensions. What runs at several widths have in common is steadier than the best run at any one.
"""

import numpy as np

from cltc_spark.maths.arrays import TINY, Floats, Integers, group_sums, unit_rows

_MAX_ROUNDS = 30
_VOTE_STARTS = 5
_VOTE_WIDTH = 300


def widths(count: int) -> list[int]:
    """The numbers of leading dimensions that the runs use."""
    return [count + 2, 2 * count + 2, 3 * count + 4, 5 * count + 5, 8 * count + 8]


def consensus(latent: Floats, language: Integers, count: int, starts: int) -> tuple[Integers, list[Integers]]:
    """The agreed clusters, and those of each run. `starts` is the number of runs at each width."""
    random = np.random.default_rng(0)
    runs = []
    for width in widths(count):
        points = unit_rows(latent[:, :width]).astype(np.float32)
        for start in range(starts):
            # A language's mean is partly its topics, so half of the runs begin by trusting only half of it.
            runs.append(offset_kmeans(points, language, count, random, trust=1 / (1 + start % 2))[0])
    votes = _votes(runs, count, random)
    ballots = (offset_kmeans(votes, np.zeros_like(language), count, random, trust=0) for _ in range(_VOTE_STARTS))
    return min(ballots, key=lambda ballot: ballot[1])[0], runs


def offset_kmeans(
    points: Floats, language: Integers, count: int, random: np.random.Generator, trust: float
) -> tuple[Integers, float]:
    """K-means for point = its cluster's centre + its language's offset. Gives the clusters and the squared error."""
    sizes = np.bincount(language)
    means = group_sums(points, language, len(sizes)) / np.maximum(sizes, 1)[:, None]
    offsets = (trust * (means - points.mean(axis=0))).astype(points.dtype)
    centres = _spread_seeds(points - offsets[language], count, random)
    cluster = np.full(len(points), -1)
    for _ in range(_MAX_ROUNDS):
        closeness = points @ centres.T - (offsets @ centres.T + (centres**2).sum(axis=1) / 2)[language]
        before, cluster = cluster, _none_empty(closeness.argmax(axis=1), closeness)
        if np.array_equal(before, cluster):
            break
        centres, offsets = centres_and_offsets(points, cluster, language, count)
    return cluster, float(((points - offsets[language] - centres[cluster]) ** 2).sum())


def centres_and_offsets(points: Floats, cluster: Integers, language: Integers, count: int) -> tuple[Floats, Floats]:
    """Least squares for both at once, so an offset is what sets a language apart *within* clusters.

    A ridge as heavy as the smallest language keeps offsets from explaining away a topic that one language has alone.
    """
    sizes = np.bincount(language)
    cells = cluster * len(sizes) + language
    cell_sizes = np.bincount(cells, minlength=count * len(sizes))
    design = np.hstack([np.repeat(np.eye(count), len(sizes), axis=0), np.tile(np.eye(len(sizes)), (count, 1))])
    ridge = np.diag([TINY] * count + [sizes[sizes > 0].min()] * len(sizes))
    normal = design.T @ (design * cell_sizes[:, None]) + ridge
    solution = np.linalg.solve(normal, design.T @ group_sums(points, cells, len(design))).astype(points.dtype)
    return solution[:count], solution[count:]


def _votes(runs: list[Integers], count: int, random: np.random.Generator) -> Floats:
    """Points whose squared distance is the number of runs that part them, or nearly so where that would be too wide."""
    if count * len(runs) <= _VOTE_WIDTH:
        return np.hstack([np.eye(count, dtype=np.float32)[run] for run in runs])
    votes = np.zeros((len(runs[0]), _VOTE_WIDTH), np.float32)
    for run in runs:
        votes += random.standard_normal((count, _VOTE_WIDTH), np.float32)[run]
    return votes


def _spread_seeds(points: Floats, count: int, random: np.random.Generator) -> Floats:
    """Greedy k-means++: of three draws, the one that lowers the error most, which a lone outlier does not."""
    squares = (points**2).sum(axis=1)
    distances = np.full(len(points), 4 * squares.max() + TINY, np.float64)
    seeds = []
    for number in range(count):
        drawn = random.choice(len(points), 3 if number else 1, p=distances / distances.sum())
        after = np.minimum(distances, np.maximum(squares + squares[drawn, None] - 2 * points[drawn] @ points.T, TINY))
        best = after.sum(axis=1).argmin()
        seeds.append(drawn[best])
        distances = after[best]
    return points[seeds]


def _none_empty(cluster: Integers, closeness: Floats) -> Integers:
    """Gives each empty cluster the member of the largest one that is closest to it."""
    for empty in np.flatnonzero(np.bincount(cluster, minlength=closeness.shape[1]) == 0):
        members = np.flatnonzero(cluster == np.bincount(cluster).argmax())
        cluster[members[closeness[members, empty].argmax()]] = empty
    return cluster
