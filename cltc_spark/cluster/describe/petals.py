"""The map of a stored model that has no `Layout`. Each cluster has an angle, and a typical document lies far out."""

import numpy as np

from cltc_spark.maths.arrays import TINY, Floats, Integers

_MAX_PULL = 0.7  # of one other cluster on a document's angle, where its own cluster's is 1. It changes only the map


def petal_positions(cosines: Floats, labels: Integers, angles: Floats) -> tuple[Floats, Floats]:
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
