"""Array types, and operations on dense and CSR matrices whose rows are documents."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats: TypeAlias = NDArray[np.floating[Any]]
Integers: TypeAlias = NDArray[np.integer[Any]]
Matrix: TypeAlias = Floats | sparse.csr_array

TINY = 1e-9  # a length below this is rounding noise
DECIMALS = 9  # cosines are compared to this many places, so that the order of a sum never breaks a tie


def with_values(matrix: sparse.csr_array, values: NDArray[Any]) -> sparse.csr_array:
    """`matrix` with other stored values. The two share their index arrays, so neither may be sorted in place."""
    return sparse.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def for_each_entry(matrix: sparse.csr_array, of_rows: NDArray[Any]) -> NDArray[Any]:
    """Repeats `of_rows[i]` for each stored entry of row i, so that the result lines up with `matrix.data`."""
    return np.repeat(of_rows, np.diff(matrix.indptr))


def scaled_rows(matrix: Matrix, factors: NDArray[Any]) -> Any:
    """diag(factors) · matrix. A sparse matrix stays sparse."""
    if isinstance(matrix, sparse.csr_array):
        return with_values(matrix, matrix.data * for_each_entry(matrix, factors))
    return matrix * factors[:, None]


def scaled_columns(matrix: Matrix, factors: Floats) -> Any:
    """matrix · diag(factors), in the dtype of `matrix`. A sparse matrix stays sparse."""
    if isinstance(matrix, sparse.csr_array):
        return with_values(matrix, matrix.data * factors[matrix.indices].astype(matrix.dtype))
    return matrix * factors.astype(matrix.dtype)


def row_lengths(matrix: Matrix) -> Floats:
    """The L2 norm of each row. SciPy's sparse `norm` would sort shared index arrays in place: see `with_values`."""
    squares = with_values(matrix, matrix.data**2) if isinstance(matrix, sparse.csr_array) else matrix**2
    lengths: Floats = np.sqrt(squares.sum(axis=1))
    return lengths


def unit_rows(matrix: Matrix) -> Any:
    """Each row divided by its L2 norm. A row whose norm is at most `TINY` becomes zero."""
    lengths = row_lengths(matrix)
    factors = (lengths > TINY) / np.maximum(lengths, TINY)
    return scaled_rows(matrix, factors)


def with_fixed_signs(columns: Floats) -> Floats:
    """Each column times the sign of its sum of cubes. The sign of a singular vector is otherwise left to chance."""
    signs = np.where(np.einsum("ij,ij,ij->j", columns, columns, columns) < 0, -1, 1)
    return np.asarray(columns * signs.astype(columns.dtype))


def smoothed_idf(document_frequencies: Floats | Integers, documents: Integers | int) -> Floats:
    """log((N + 1) / (df + 0.5)), the IDF of Lucene's BM25. It is positive even for a word in every document."""
    return np.asarray(np.log((documents + 1) / (document_frequencies + 0.5)))


def log_tf(counts: sparse.csr_array) -> sparse.csr_array:
    """Sublinear term frequency: 1 + ln tf for each stored count."""
    return with_values(counts, 1 + np.log(counts.data))


def log_tf_idf(counts: sparse.csr_array, idf: Floats) -> sparse.csr_array:
    """(1 + ln tf) × idf, in rows of length one, as in scikit-learn's `TfidfTransformer(sublinear_tf=True)`.

    `counts` is documents × words, and `idf` has a value for each word.
    """
    values = log_tf(counts).data * idf[counts.indices]
    weighted: sparse.csr_array = unit_rows(with_values(counts, values))
    return weighted


def one_hot_rows(columns: Integers, width: int) -> sparse.csr_array:
    """len(columns) × width: row i has a 1 in column `columns[i]`, or is empty if that is -1."""
    known = columns >= 0
    starts = np.concatenate(([0], np.cumsum(known))).astype(np.int32)
    arrays = (np.ones(starts[-1], np.float32), columns[known].astype(np.int32), starts)
    return sparse.csr_array(arrays, shape=(len(columns), width))


def used_columns(matrix: sparse.csr_array) -> Integers:
    """The columns that have a stored entry, in rising order."""
    return np.flatnonzero(document_frequencies(matrix))


def document_frequencies(documents: sparse.csr_array) -> Integers:
    """df: for each column, the number of rows that have a stored entry in it."""
    return np.bincount(documents.indices, minlength=documents.shape[1])


def dense(matrix: Matrix) -> Floats:
    return matrix.toarray() if isinstance(matrix, sparse.sparray) else matrix


def group_sums(matrix: Matrix, groups: Integers, count: int) -> Floats:
    """count × columns, dense: row g is the sum of the rows i of `matrix` that have `groups[i]` = g."""
    size = len(groups)
    members = sparse.csc_array((np.ones(size, matrix.dtype), groups, np.arange(size + 1)), shape=(count, size))
    return dense(members.tocsr() @ matrix if isinstance(matrix, sparse.csr_array) else members @ matrix)


def cross_counts(first: Integers, second: Integers, shape: tuple[int, int]) -> Integers:
    """The contingency table: entry (i, j) counts the places where `first` is i and `second` is j.

    SciPy's `crosstab` does this too, but `scipy.stats` is slow to import on the executors.
    """
    cells = first.astype(np.int64) * shape[1] + second
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
