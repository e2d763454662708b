"""K-means for the model: point = its cluster's centre + its language's offset + noise.

`points` is documents × dimensions. `language` and `labels` give each document's language and cluster.
"""

from typing import NamedTuple

import numpy as np

from cltc_spark.cluster.parameters import SharedParameters
from cltc_spark.maths.arrays import TINY, Floats, Integers, group_sums


class KMeansRun(NamedTuple):
    labels: Integers
    inertia: float  # Σ ‖point − centre − offset‖²


def offset_kmeans(
    points: Floats,
    language: Integers,
    clusters: int,
    initial_offset_scale: float,
    random: np.random.Generator,
    parameters: SharedParameters,
) -> KMeansRun:
    """Lloyd's algorithm, whose update step also fits the offsets. No cluster ends empty.

    An offset starts as `initial_offset_scale` × (the language's mean − the mean of all points).
    """
    language_sizes = np.bincount(language)
    language_means = group_sums(points, language, len(language_sizes)) / np.maximum(language_sizes, 1)[:, None]
    offsets = (initial_offset_scale * (language_means - points.mean(axis=0))).astype(points.dtype)
    centres = _kmeans_plusplus(points - offsets[language], clusters, parameters.seed_trials, random)
    labels = np.full(len(points), -1)
    for _ in range(parameters.kmeans_rounds):
        # The centre c that minimises ‖x − o − c‖² maximises x·c − (o·c + ‖c‖² / 2).
        biases = offsets @ centres.T + (centres**2).sum(axis=1) / 2  # languages × clusters
        scores = points @ centres.T - biases[language]
        previous, labels = labels, _fill_empty_clusters(scores.argmax(axis=1), scores)
        if np.array_equal(previous, labels):
            break
        centres, offsets = centres_and_offsets(points, labels, language, clusters)
    residuals = points - offsets[language] - centres[labels]
    return KMeansRun(labels, float((residuals**2).sum()))


def centres_and_offsets(points: Floats, labels: Integers, language: Integers, clusters: int) -> tuple[Floats, Floats]:
    """The centres and offsets that minimise Σ ‖point − centre − offset‖² + λ Σ ‖offset‖², by ridge regression.

    They are clusters × dimensions and languages × dimensions. As both are fitted at once, an offset is what sets a
    language apart *within* clusters. λ is the size of the smallest language: it keeps the offsets from absorbing a
    cluster that only one language has.
    """
    language_sizes = np.bincount(language)
    languages = len(language_sizes)

    # The points of one cluster and one language form a cell, which is one row of the design matrix.
    cells = labels * languages + language
    cell_sizes = np.bincount(cells, minlength=clusters * languages)
    cell_sums = group_sums(points, cells, clusters * languages)
    cluster_columns = np.repeat(np.eye(clusters), languages, axis=0)
    language_columns = np.tile(np.eye(languages), (clusters, 1))
    design = np.hstack([cluster_columns, language_columns])

    offset_penalty = language_sizes[language_sizes > 0].min()
    penalties = np.diag([TINY] * clusters + [offset_penalty] * languages)
    normal_matrix = design.T @ (design * cell_sizes[:, None]) + penalties
    solution = np.linalg.solve(normal_matrix, design.T @ cell_sums).astype(points.dtype)
    return solution[:clusters], solution[clusters:]


def centres_about_mean(points: Floats, labels: Integers, language: Integers, clusters: int) -> tuple[Floats, Floats]:
    """`centres_and_offsets`, shifted so that the points' mean centre is zero. Cosines then ignore what all share.

    Each centre + offset stays the same. Unshifted, a stray document of a second language would move every centre.
    """
    centres, offsets = centres_and_offsets(points, labels, language, clusters)
    mean = centres[labels].mean(axis=0)
    return centres - mean, offsets + mean


def _kmeans_plusplus(points: Floats, clusters: int, trials: int, random: np.random.Generator) -> Floats:
    """Greedy k-means++, as in scikit-learn's `kmeans_plusplus`: clusters × dimensions.

    For each seed it draws `trials` points, in proportion to their squared distance from the nearest seed. It keeps
    the one that lowers the inertia most, which is seldom a lone outlier.
    """
    squared_norms = (points**2).sum(axis=1)
    # Squared distances to the nearest seed. They start equal, and above every real one.
    nearest = np.full(len(points), 4 * squared_norms.max() + TINY, np.float64)
    seeds = []
    for number in range(clusters):
        drawn = random.choice(len(points), trials if number else 1, p=nearest / nearest.sum())
        to_drawn = squared_norms + squared_norms[drawn, None] - 2 * points[drawn] @ points.T  # drawn × documents
        nearest_if_kept = np.minimum(nearest, np.maximum(to_drawn, TINY))
        best = nearest_if_kept.sum(axis=1).argmin()
        seeds.append(drawn[best])
        nearest = nearest_if_kept[best]
    return points[seeds]


def _fill_empty_clusters(labels: Integers, scores: Floats) -> Integers:
    """Gives each empty cluster the member of the largest one that is closest to it."""
    for empty in np.flatnonzero(np.bincount(labels, minlength=scores.shape[1]) == 0):
        members = np.flatnonzero(labels == np.bincount(labels).argmax())
        labels[members[scores[members, empty].argmax()]] = empty
    return labels
