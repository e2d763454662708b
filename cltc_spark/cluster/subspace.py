"""The dominant subspace of a documents × words matrix, in a few passes."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from cltc_spark.cluster.arrays import Floats
from cltc_spark.maths.rows import Dataset, InMemory, Rows

_SAMPLE_PASSES, _CORPUS_PASSES = 4, 4
_NULL = 1e-13  # an eigenvalue this far below the largest belongs to no real direction
_WELL_CONDITIONED = 1e-6


class Svd(NamedTuple):
    values: Floats  # falling, and never beyond the matrix's rank
    word_vectors: Floats  # words × dimensions: the paper's U


def sample_subspace(sample: Rows, expansion: sparse.csr_array, rank: int) -> Floats:
    return dominant_subspace(InMemory(sample), expansion, rank, _SAMPLE_PASSES)


def corpus_subspace(matrix: Dataset, expansion: sparse.csr_array, rank: int) -> Floats:
    return dominant_subspace(matrix, expansion, rank, _CORPUS_PASSES)


def dominant_subspace(matrix: Dataset, expansion: sparse.csr_array, rank: int, passes: int) -> Floats:
    """Subspace iteration on A = matrix · expansion, which is never formed. Directions beyond A's rank drop out."""
    words = expansion.shape[1]
    spare = max(10, rank // 10)  # the last directions converge slowly
    basis: Floats = np.random.default_rng(0).standard_normal((words, min(words, rank + spare)))
    shift = 0.0
    for done in range(passes):
        image = expansion.T @ matrix.sum(_gram_times, expansion @ basis) - shift * basis
        basis, smallest = orthonormalise(image)
        # Taking up to half of the last eigenvalue off AᵀA keeps the order of the leading ones and widens their lead.
        if done and smallest > shift:
            shift = (shift + smallest) / 2
    return basis


def orthonormalise(vectors: Floats) -> tuple[Floats, float]:
    """A basis of the columns' span, strongest first, and their smallest singular value in it. Faster than QR."""
    values, rotation = np.linalg.eigh(vectors.T @ vectors)
    real = values > _NULL * values[-1]
    values, rotation = values[real][::-1], rotation[:, real][:, ::-1]
    basis = vectors @ (rotation / np.sqrt(values))
    if values[-1] < _WELL_CONDITIONED * values[0]:
        basis = basis @ np.linalg.inv(np.linalg.cholesky(basis.T @ basis)).T
    return basis, float(np.sqrt(values[-1]))


def projected_gram(rows: Rows, basis: Floats) -> Floats:
    projection = rows.counts @ basis
    gram: Floats = projection.T @ projection
    return gram


def square_root(gram: Floats) -> Floats:
    """R with RᵀR = gram: a few rows with the singular values and right vectors of all the rows behind `gram`."""
    values, vectors = np.linalg.eigh(gram)
    root: Floats = np.sqrt(np.maximum(values, 0))[:, None] * vectors.T
    return root


def with_fixed_signs(vectors: Floats) -> Floats:
    """A singular vector's sign is arbitrary. This choice is the same for every solver and partitioning."""
    probe = np.random.default_rng(0).standard_normal(len(vectors))
    return vectors * np.where(probe @ vectors < 0, -1, 1)


def _gram_times(rows: Rows, basis: Floats) -> Floats:
    product: Floats = rows.counts.T @ (rows.counts @ basis)
    return product
