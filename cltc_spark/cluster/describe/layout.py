"""A map in which each cluster is a petal: a document lies farther out the more typical it is."""

import numpy as np

from cltc_spark.maths.arrays import TINY, Floats, Integers, unit_rows

_LEANING = 0.7  # how far other clusters may turn a document towards themselves


def petal_angles(word_sums: Floats) -> Floats:
    """Evenly round the circle, each cluster followed by the most similar one that is left."""
    directions = unit_rows(word_sums)
    cosines = directions @ directions.T
    order = [0]
    while len(order) < len(cosines):
        cosines[:, order[-1]] = -np.inf
        order.append(int(cosines[order[-1]].argmax()))
    return 2 * np.pi * np.argsort(order) / max(3, len(order))  # two opposite petals would be a line


def positions(cosines: Floats, cluster: Integers, angles: Floats) -> tuple[Floats, Floats]:
    """From each document's cosines with the clusters. It leans towards the others that it resembles."""
    own = np.maximum(cosines[np.arange(len(cluster)), cluster], TINY)
    pulls = np.clip(cosines / own[:, None], 0, 1) ** 2 * _LEANING
    pulls /= np.maximum(1, pulls.sum(axis=1, keepdims=True) - _LEANING)
    pulls[np.arange(len(cluster)), cluster] = 1
    angle = np.arctan2(pulls @ np.sin(angles), pulls @ np.cos(angles))
    return own * np.cos(angle), own * np.sin(angle)
