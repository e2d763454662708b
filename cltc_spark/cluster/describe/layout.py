"""The report's map, in polar coordinates. Each cluster has an angle, and a more typical document lies farther out."""

import numpy as np

from cltc_spark.maths.arrays import TINY, Floats, Integers, unit_rows

_MAX_PULL = 0.7  # of one other cluster on a document's angle, where its own cluster's is 1. It changes only the map


def cluster_angles(word_sums: Floats) -> Floats:
    """Evenly spaced angles, from clusters × words. Each cluster is followed by the most similar one that is left."""
    directions = unit_rows(word_sums)
    cosines = directions @ directions.T
    order = [0]
    while len(order) < len(cosines):
        cosines[:, order[-1]] = -np.inf
        order.append(int(cosines[order[-1]].argmax()))
    slots = max(3, len(order))  # two opposite clusters would put every document on one line
    return 2 * np.pi * np.argsort(order) / slots


def positions(cosines: Floats, labels: Integers, angles: Floats) -> tuple[Floats, Floats]:
    """Each document's x and y, from its `cosines` with the clusters (documents × clusters).

    The radius is the cosine with its own cluster. The angle is the weighted circular mean of `angles`. Its own cluster
    weighs 1, and each other `_MAX_PULL` × (that cluster's cosine / the radius)². The others weigh at most 1 in all.
    """
    own = np.arange(len(labels)), labels
    radius = np.maximum(cosines[own], TINY)
    pulls = np.clip(cosines / radius[:, None], 0, 1) ** 2 * _MAX_PULL
    pull_of_others = pulls.sum(axis=1, keepdims=True) - _MAX_PULL
    pulls /= np.maximum(1, pull_of_others)
    pulls[own] = 1
    angle = np.arctan2(pulls @ np.sin(angles), pulls @ np.cos(angles))
    return radius * np.cos(angle), radius * np.sin(angle)
