"""Small statistics of words, scores and class sizes that several steps use."""

import numpy as np

from cltc_spark.maths.arrays import TINY, Floats, Integers


def centred(matrix: Floats) -> Floats:
    """Each row less its mean."""
    return np.asarray(matrix - matrix.mean(axis=1, keepdims=True))


def rms(scores: Floats) -> float:
    """The root mean square of documents × classes, after each document's mean is subtracted."""
    return float(np.sqrt(np.square(centred(scores)).sum() / max(1, scores.size)))


def typical_size(sizes: Floats | Integers) -> float:
    """Σ n² / Σ n, the size-biased mean: the expected size of the class of a document that is drawn at random."""
    return float(sizes @ sizes / (sizes.sum() + TINY))


def relative_sizes(sizes: Floats | Integers) -> Floats:
    """(n[c] + 1) / (typical n + 1) for each class."""
    return np.asarray((sizes + 1) / (typical_size(sizes) + 1))
