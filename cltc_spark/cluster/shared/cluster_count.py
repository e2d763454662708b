"""Chooses the number of clusters by stability: the number on which independent k-means runs agree best."""

from typing import NamedTuple

import numpy as np

from cltc_spark.cluster.parameters import SharedParameters
from cltc_spark.cluster.shared.consensus import consensus
from cltc_spark.maths.agreement import adjusted_rand_index
from cltc_spark.maths.arrays import Floats, Integers, cross_counts


class CountScore(NamedTuple):
    """The fields' names are keys in `run.json`."""

    clusters: int
    agreement: float  # the mean adjusted Rand index between each run and the runs' consensus
    score: float  # agreement − `few_clusters_penalty` / clusters


def choose_count(latent: Floats, language: Integers, parameters: SharedParameters) -> tuple[int, list[CountScore]]:
    """The number with the best score, and every score. `latent` is documents × dimensions."""
    documents = min(len(latent), parameters.choice_documents)
    evenly_spaced = np.linspace(0, len(latent) - 1, documents).astype(int)
    latent, language = latent[evenly_spaced], language[evenly_spaced]
    max_clusters = max(min(2, documents), documents // parameters.min_mean_cluster_size)
    candidates = [clusters for clusters in parameters.candidate_counts if clusters <= max_clusters]
    if not candidates:
        return 1, []
    scores = [_score(latent, language, clusters, parameters) for clusters in candidates]
    return max(scores, key=lambda candidate: candidate.score).clusters, scores


def _score(latent: Floats, language: Integers, clusters: int, parameters: SharedParameters) -> CountScore:
    agreed, run_labels = consensus(latent, language, clusters, parameters.choice_starts, parameters)
    tables = [cross_counts(agreed, labels, (clusters, clusters)) for labels in run_labels]
    agreement = float(np.mean([adjusted_rand_index(table) for table in tables]))
    return CountScore(clusters, agreement, agreement - parameters.few_clusters_penalty / clusters)
