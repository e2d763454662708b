"""Consensus clustering: the clusters of a sample on which many k-means runs agree.

The run with the lowest inertia often splits one large group and merges two close ones, and which it does changes with
the number of dimensions. The consensus of runs in several numbers of dimensions is steadier.
"""

from typing import NamedTuple

import numpy as np

from cltc_spark.cluster.parameters import SharedParameters
from cltc_spark.cluster.shared.offset_kmeans import offset_kmeans
from cltc_spark.maths.arrays import Floats, Integers, unit_rows


class Consensus(NamedTuple):
    labels: Integers  # each document's cluster
    run_labels: list[Integers]  # the same, from each run


def run_dimensions(clusters: int, parameters: SharedParameters) -> list[int]:
    """The numbers of leading dimensions that the runs use."""
    return [factor * clusters + extra for factor, extra in parameters.run_dimensions]


def consensus(
    latent: Floats, language: Integers, clusters: int, starts: int, parameters: SharedParameters
) -> Consensus:
    """Makes `starts` runs for each of `run_dimensions`, and then clusters the documents by their labels in the runs.

    `latent` is documents × dimensions, with the strongest dimension first.
    """
    random = np.random.default_rng(0)
    scales = parameters.initial_offset_scales
    run_labels = []
    for dimensions in run_dimensions(clusters, parameters):
        points = unit_rows(latent[:, :dimensions]).astype(np.float32)
        for start in range(starts):
            run = offset_kmeans(points, language, clusters, scales[start % len(scales)], random, parameters)
            run_labels.append(run.labels)

    memberships = _membership_vectors(run_labels, clusters, parameters.max_membership_columns, random)
    one_language = np.zeros_like(language)  # which makes it plain k-means
    final_runs = [
        offset_kmeans(memberships, one_language, clusters, 0, random, parameters)
        for _ in range(parameters.consensus_starts)
    ]
    return Consensus(min(final_runs, key=lambda run: run.inertia).labels, run_labels)


def _membership_vectors(
    run_labels: list[Integers], clusters: int, max_columns: int, random: np.random.Generator
) -> Floats:
    """Each document's one-hot labels from all the runs, side by side: documents × (runs × clusters).

    The squared distance of two rows is twice the number of runs that separate the documents. If that takes more than
    `max_columns` columns, the result is a Gaussian random projection, which nearly keeps the ratios of distances.
    """
    if clusters * len(run_labels) <= max_columns:
        return np.hstack([np.eye(clusters, dtype=np.float32)[labels] for labels in run_labels])
    projected = np.zeros((len(run_labels[0]), max_columns), np.float32)
    for labels in run_labels:
        projected += random.standard_normal((clusters, max_columns), np.float32)[labels]
    return projected
