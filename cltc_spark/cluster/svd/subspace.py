"""The dominant subspace of a documents × words matrix, in a few passes."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from cltc_spark.maths.arrays import Floats, Integers
from cltc_spark.maths.rows import Dataset, InMemory, Rows

_PASSES = 4
SMALL_MATRIX = 1_000_000  # stored values
_NULL = 1e-13  # an eigenvalue this far below the largest belongs to no real direction
_WELL_CONDITIONED = 1e-6


class Svd(NamedTuple):
    values: Floats  # falling, and never beyond the matrix's rank
    word_vectors: Floats  # words × dimensions: the paper's U


def sample_subspace(sample: Rows, expansion: sparse.csr_array, rank: int) -> Floats:
    return _iterate([InMemory(sample)] * _PASSES, np.unique(sample.counts.indices), expansion, rank)


def corpus_subspace(matrix: Dataset, expansion: sparse.csr_array, rank: int) -> Floats:
    """A small matrix is far lighter than the dense basis, so it comes to the driver for all but the last pass."""
    uses = matrix.sum(_word_uses, None)
    early = InMemory(matrix.sample(SMALL_MATRIX)) if uses.sum() <= SMALL_MATRIX else matrix
    return _iterate([*[early] * (_PASSES - 1), matrix], np.flatnonzero(uses), expansion, rank)


def _iterate(passes: list[Dataset], used: Integers, expansion: sparse.csr_array, rank: int) -> Floats:
    """Subspace iteration on A = matrix · expansion, which is never formed. Directions beyond A's rank drop out."""
    reached = np.unique(expansion[used].indices)
    narrow = expansion[used][:, reached]  # words that no row has would only be zeros to send
    spare = max(10, rank // 10)  # the last directions converge slowly
    basis: Floats = np.random.default_rng(0).standard_normal((len(reached), min(len(reached), rank + spare)))
    shift = 0.0
    for done, matrix in enumerate(passes):
        image = narrow.T @ matrix.sum(_gram_times, (used, (narrow @ basis).astype(np.float32)))
        basis, smallest = orthonormalise(image - shift * basis if shift else image)
        # Taking up to half of the last eigenvalue off AᵀA keeps the order of the leading ones and widens their lead.
        if done and smallest > shift:
            shift = (shift + smallest) / 2
    whole = np.zeros((expansion.shape[1], basis.shape[1]))
    whole[reached] = basis
    return whole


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


def _word_uses(rows: Rows, _: None) -> Integers:
    return np.bincount(rows.counts.indices, minlength=rows.counts.shape[1])


def _gram_times(rows: Rows, shared: tuple[Integers, Floats]) -> Floats:
    used, basis = shared
    block = rows.counts[:, used]
    product: Floats = block.T @ (block @ basis)
    return product
