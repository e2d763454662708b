"""What the input's own words say. A word's *mass* in a class is its summed weight in that class's documents."""

import numpy as np
from scipy import sparse

from cltc_spark.classify.linear import DENSE_CLASSES
from cltc_spark.maths.arrays import (
    TINY,
    Floats,
    Matrix,
    dense,
    for_each_entry,
    scaled_columns,
    scaled_rows,
    with_values,
)
from cltc_spark.maths.ranking import kept_entries

_SMALLEST_CLASS = 0.02  # of the mean. An absent class, scaled up to full size, would be a copy of another
_TAUGHT_CLASSES, _LEAST_SHARE = 3, 0.03  # with many classes, these keep the mass and the shares sparse
NOISE = 1e-4  # scores that spread less than this are rounding errors


def teaching_weights(weights: Floats) -> Matrix:
    """Documents × classes. With many classes, a document teaches only its likeliest few, so the mass stays sparse."""
    weights = weights.astype(np.float32)
    if weights.shape[1] <= DENSE_CLASSES:
        return weights
    best = np.argpartition(weights, -_TAUGHT_CLASSES, axis=1)[:, -_TAUGHT_CLASSES:]
    starts = np.arange(len(weights) + 1, dtype=np.int32) * _TAUGHT_CLASSES
    values = np.take_along_axis(weights, best, 1)
    return sparse.csr_array((values.ravel(), best.ravel().astype(np.int32), starts), weights.shape)


def word_mass(documents: sparse.csr_array, teaching: Matrix) -> Matrix:
    """Words × classes: documentsᵀ · teaching."""
    mass = documents.T @ teaching
    return mass.tocsr() if sparse.issparse(mass) else mass


def shares(mass: Matrix, smoothing: float) -> Matrix:
    """m / (Σ_c m + smoothing) for each word, where m is its mass once all classes are scaled to the same total."""
    balanced, totals, _ = _balanced(mass)
    return scaled_rows(balanced, 1 / (totals + smoothing))


def held_out_scores(documents: sparse.csr_array, teaching: Matrix, mass: Matrix, smoothing: float) -> Floats:
    """Documents × classes: each document times the `shares` that the mass would give without that document.

    A document that votes for itself never changes class. Its own part of the mass is document × teaching, which can
    be taken out of both sides of a share without an array of entries × classes.
    """
    balanced, totals, factors = _balanced(mass)
    own = dense(scaled_columns(teaching, factors))
    others = np.maximum(totals[documents.indices] - documents.data * for_each_entry(documents, own.sum(axis=1)), 0)
    weighted = with_values(documents, documents.data / (others + smoothing))
    own_share = with_values(documents, weighted.data * documents.data).sum(axis=1)
    return np.asarray(dense(weighted @ balanced) - own_share[:, None] * own)


def _balanced(mass: Matrix) -> tuple[Matrix, Floats, Floats]:
    """The mass with equal totals for all classes, each word's sum of it, and each class's factor."""
    sizes = np.ones(mass.shape[0], np.float32) @ mass
    factors = sizes.mean() / (sizes + _SMALLEST_CLASS * sizes.mean() + TINY)
    balanced, totals = scaled_columns(mass, factors), mass @ factors
    if isinstance(balanced, sparse.csr_array):
        balanced = kept_entries(balanced, balanced.data >= _LEAST_SHARE * for_each_entry(balanced, totals))
    return balanced, totals, factors
