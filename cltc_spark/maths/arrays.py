"""Array types and the few operations that the methods share."""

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
    """The same pattern. Its index arrays are shared, so the result must not be sorted in place."""
    return sparse.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def for_each_entry(matrix: sparse.csr_array, of_rows: NDArray[Any]) -> NDArray[Any]:
    """Each row's value, once for each of its stored entries."""
    return np.repeat(of_rows, np.diff(matrix.indptr))


def scaled_rows(matrix: Matrix, factors: NDArray[Any]) -> Any:
    """Dense or sparse as it came."""
    if isinstance(matrix, sparse.csr_array):
        return with_values(matrix, matrix.data * for_each_entry(matrix, factors))
    return matrix * factors[:, None]


def scaled_columns(matrix: Matrix, factors: Floats) -> Any:
    """Dense or sparse as it came."""
    if isinstance(matrix, sparse.csr_array):
        return with_values(matrix, matrix.data * factors[matrix.indices].astype(matrix.dtype))
    return matrix * factors.astype(matrix.dtype)


def row_lengths(matrix: Matrix) -> Floats:
    squares = with_values(matrix, matrix.data**2) if isinstance(matrix, sparse.csr_array) else matrix**2
    lengths: Floats = np.sqrt(squares.sum(axis=1))
    return lengths


def unit_rows(matrix: Matrix) -> Any:
    """Rows of length one, dense or sparse as they came. An empty row stays empty."""
    lengths = row_lengths(matrix)
    factors = (lengths > TINY) / np.maximum(lengths, TINY)
    return scaled_rows(matrix, factors)


def log_tf(counts: sparse.csr_array) -> sparse.csr_array:
    return with_values(counts, 1 + np.log(counts.data))


def log_tf_idf(counts: sparse.csr_array, idf: Floats) -> sparse.csr_array:
    """Rows of length one."""
    weighted: sparse.csr_array = unit_rows(with_values(counts, log_tf(counts).data * idf[counts.indices]))
    return weighted


def one_hot_rows(columns: Integers, width: int) -> sparse.csr_array:
    """A row for each of `columns` with a 1 in that column, or with nothing for -1."""
    known = columns >= 0
    starts = np.concatenate(([0], np.cumsum(known))).astype(np.int32)
    arrays = (np.ones(starts[-1], np.float32), columns[known].astype(np.int32), starts)
    return sparse.csr_array(arrays, shape=(len(columns), width))


def used_columns(matrix: sparse.csr_array) -> Integers:
    return np.flatnonzero(document_frequencies(matrix))


def document_frequencies(documents: sparse.csr_array) -> Integers:
    return np.bincount(documents.indices, minlength=documents.shape[1])


def dense(matrix: Matrix) -> Floats:
    return matrix.toarray() if isinstance(matrix, sparse.sparray) else matrix


def group_sums(matrix: Matrix, groups: Integers, count: int) -> Floats:
    """The sum of each group's rows: groups × columns."""
    size = len(groups)
    members = sparse.csc_array((np.ones(size, matrix.dtype), groups, np.arange(size + 1)), shape=(count, size))
    return dense(members.tocsr() @ matrix if isinstance(matrix, sparse.csr_array) else members @ matrix)


def cross_counts(first: Integers, second: Integers, shape: tuple[int, int]) -> Integers:
    """How often each value of `first` goes with each value of `second`."""
    return np.bincount(first.astype(np.int64) * shape[1] + second, minlength=shape[0] * shape[1]).reshape(shape)
