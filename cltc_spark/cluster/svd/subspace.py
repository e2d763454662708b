"""Randomised subspace iteration: a basis that nearly spans the leading right singular vectors of A = X · `word_map`."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from cltc_spark.cluster.parameters import SharedParameters
from cltc_spark.maths.arrays import Floats, Integers, document_frequencies, used_columns
from cltc_spark.maths.rows import Dataset, InMemory, Rows

MAX_DRIVER_VALUES = 1_000_000  # a matrix with no more stored values is fetched to the driver
_NULL_EIGENVALUE = 1e-13  # of the largest: a smaller one is rounding noise
_ILL_CONDITIONED = 1e-6  # of the largest eigenvalue: with a smaller one, the basis needs a second orthonormalisation


class Svd(NamedTuple):
    values: Floats  # the singular values: falling, and no more of them than the matrix's rank
    word_vectors: Floats  # words × dimensions: A's right singular vectors, which are the paper's U


def sample_subspace(sample: Rows, word_map: sparse.csr_array, rank: int, parameters: SharedParameters) -> Floats:
    """An orthonormal basis, words × a little more than `rank`, with every round on the driver."""
    rounds: list[Dataset] = [InMemory(sample)] * parameters.subspace_rounds
    return _subspace_iteration(rounds, used_columns(sample.counts), word_map, rank, parameters)


def corpus_subspace(matrix: Dataset, word_map: sparse.csr_array, rank: int, parameters: SharedParameters) -> Floats:
    """As `sample_subspace`, with one pass for each round and one to count the words.

    A small matrix is far lighter than the dense basis that a pass sends, so all its rounds but the last run on the
    driver.
    """
    df = matrix.sum(_document_frequencies, None)
    early = InMemory(matrix.sample(MAX_DRIVER_VALUES)) if df.sum() <= MAX_DRIVER_VALUES else matrix
    rounds = [early] * (parameters.subspace_rounds - 1) + [matrix]
    return _subspace_iteration(rounds, np.flatnonzero(df), word_map, rank, parameters)


def _subspace_iteration(
    rounds: list[Dataset], used_words: Integers, word_map: sparse.csr_array, rank: int, parameters: SharedParameters
) -> Floats:
    """Q ← orthonormalise(AᵀA Q − shift × Q) from a Gaussian Q, once for each of `rounds`, which all hold X.

    A is never formed. `used_words` are X's non-zero columns. Directions beyond A's rank drop out of Q.
    """
    # Other rows and columns of the map would only add zeros to what each pass sends.
    used_map = word_map[used_words]
    reached_words = used_columns(used_map)
    used_map = used_map[:, reached_words]

    oversampling = max(parameters.min_oversampling, rank // parameters.oversampling_divisor)
    dimensions = min(len(reached_words), rank + oversampling)
    basis: Floats = np.random.default_rng(0).standard_normal((len(reached_words), dimensions))
    shift = 0.0
    for number, matrix in enumerate(rounds):
        mapped_basis = (used_map @ basis).astype(np.float32)
        product = used_map.T @ matrix.sum(_gram_product, (used_words, mapped_basis))
        basis, smallest = orthonormalise(product - shift * basis if shift else product)
        # shift + smallest estimates the last eigenvalue of AᵀA in the basis, once the basis is orthonormal.
        # A shift of half of it keeps the leading eigenvalues in order, and speeds convergence.
        if number > 0 and smallest > shift:
            shift = (shift + smallest) / 2

    full_basis = np.zeros((word_map.shape[1], basis.shape[1]))
    full_basis[reached_words] = basis
    return full_basis


def orthonormalise(vectors: Floats) -> tuple[Floats, float]:
    """The left singular vectors of the tall matrix Y = `vectors`, strongest first, and the last one's singular value.

    With the eigendecomposition YᵀY = V Λ Vᵀ, they are Y V Λ^(−1/2). That is faster than QR. Dependent columns drop out.
    """
    eigenvalues, eigenvectors = np.linalg.eigh(vectors.T @ vectors)
    is_kept = eigenvalues > _NULL_EIGENVALUE * eigenvalues[-1]
    eigenvalues, eigenvectors = eigenvalues[is_kept][::-1], eigenvectors[:, is_kept][:, ::-1]
    basis = vectors @ (eigenvectors / np.sqrt(eigenvalues))
    if eigenvalues[-1] < _ILL_CONDITIONED * eigenvalues[0]:
        lower = np.linalg.cholesky(basis.T @ basis)  # Cholesky QR
        basis = basis @ np.linalg.inv(lower).T
    return basis, float(np.sqrt(eigenvalues[-1]))


def projected_gram(rows: Rows, basis: Floats) -> Floats:
    """(XB)ᵀ(XB), dimensions × dimensions, for the rows X and the words × dimensions `basis` B."""
    projection = rows.counts @ basis
    gram: Floats = projection.T @ projection
    return gram


def gram_factor(gram: Floats) -> Floats:
    """R = Λ^(1/2) Vᵀ, for `gram` = V Λ Vᵀ.

    RᵀR = gram. So if gram = YᵀY, the small square R has the singular values and right singular vectors of the tall Y.
    """
    eigenvalues, eigenvectors = np.linalg.eigh(gram)
    factor: Floats = np.sqrt(np.maximum(eigenvalues, 0))[:, None] * eigenvectors.T
    return factor


def _document_frequencies(rows: Rows, _: None) -> Integers:
    return document_frequencies(rows.counts)


def _gram_product(rows: Rows, shared: tuple[Integers, Floats]) -> Floats:
    """XᵀX B for a batch's X, in the columns `used_words`."""
    used_words, basis = shared
    batch = rows.counts[:, used_words]
    product: Floats = batch.T @ (batch @ basis)
    return product
