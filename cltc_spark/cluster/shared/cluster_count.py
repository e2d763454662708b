"""Chooses the number of clusters by stability: k-means runs agree on the clusters, and no two of them are alike."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cltc_spark.cluster.parameters import SharedParameters
from cltc_spark.cluster.shared.consensus import Consensus, consensus
from cltc_spark.cluster.shared.offset_kmeans import centres_about_mean
from cltc_spark.maths.agreement import adjusted_rand_index
from cltc_spark.maths.arrays import Floats, Integers, cross_counts, unit_rows


class CountScore(NamedTuple):
    """The fields' names are keys in `run.json`."""

    clusters: int
    agreement: float  # the mean adjusted Rand index between each run and the runs' consensus
    overlap: float  # the cosine of the two most alike clusters, or 0 if it is negative
    score: float  # agreement, less the penalties in `_score`


def choose_count(
    latent: Floats,
    language: Integers,
    parameters: SharedParameters,
    smoothed: Callable[[Floats, int], Floats] = lambda latent, _: latent,
) -> tuple[int, list[CountScore]]:
    """The number with the best score, and every score. `latent` is documents × dimensions.

    K-means is given `smoothed(latent, clusters)`.
    """
    documents = min(len(latent), parameters.choice_documents)
    evenly_spaced = np.linspace(0, len(latent) - 1, documents).astype(int)
    latent, language = latent[evenly_spaced], language[evenly_spaced]
    max_clusters = max(min(2, documents), documents // parameters.min_mean_cluster_size)
    candidates = [clusters for clusters in parameters.candidate_counts if clusters <= max_clusters]
    if not candidates:
        return 1, []
    scores = []
    for clusters in candidates:
        runs = consensus(smoothed(latent, clusters), language, clusters, parameters.choice_starts, parameters)
        scores.append(_score(runs, latent, language, clusters, parameters))
    return max(scores, key=lambda candidate: candidate.score).clusters, scores


def _score(
    runs: Consensus, latent: Floats, language: Integers, clusters: int, parameters: SharedParameters
) -> CountScore:
    tables = [cross_counts(runs.labels, labels, (clusters, clusters)) for labels in runs.run_labels]
    agreement = float(np.mean([adjusted_rand_index(table) for table in tables]))
    centres = unit_rows(centres_about_mean(unit_rows(latent), runs.labels, language, clusters)[0])
    overlap = float(np.triu(centres @ centres.T, 1).max())
    penalty = (
        parameters.overlap_penalty * overlap
        + parameters.few_clusters_penalty / clusters
        + parameters.small_clusters_penalty * clusters / len(latent)
    )
    return CountScore(clusters, agreement, overlap, agreement - penalty)
