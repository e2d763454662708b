"""The first of each group, and the largest values of each row of a sparse matrix."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.maths.arrays import for_each_entry


def first_of_groups(order: NDArray[Any], count: int, *groups: NDArray[Any]) -> NDArray[Any]:
    """The first `count` row numbers of each group, in the order that they have in `order`."""
    first: NDArray[Any] = order[ranks_in_groups(order, *groups) < count]
    return first


def ranks_in_groups(order: NDArray[Any], *groups: NDArray[Any]) -> NDArray[np.intp]:
    """For each row number in `order`, how many rows of its group come before it.

    A group is the rows that agree in every array of `groups`. `order` must list each group's rows together.
    """
    is_start = np.zeros(len(order), bool)
    for values in groups:
        is_start[1:] |= np.diff(values[order]) != 0
    places = np.arange(len(order))
    return np.asarray(places - np.maximum.accumulate(np.where(is_start, places, 0)))


def largest_in_rows(matrix: sparse.csr_array, count: int) -> sparse.csr_array:
    """Each row's `count` largest positive values, stored in falling order. Of equal values, the lower column wins."""
    if matrix.nnz > 4 * count * matrix.shape[0]:  # long rows: drop most values before the sort
        matrix = kept_entries(matrix, matrix.data >= for_each_entry(matrix, _lower_bounds(matrix, count)))
    matrix = kept_entries(matrix, matrix.data > 0)
    rows = for_each_entry(matrix, np.arange(matrix.shape[0], dtype=np.int32))
    order = np.lexsort((matrix.indices, -matrix.data, rows))
    ranked = sparse.csr_array((matrix.data[order], matrix.indices[order], matrix.indptr), shape=matrix.shape)
    return first_entries(ranked, count)


def first_entries(matrix: sparse.csr_array, count: int) -> sparse.csr_array:
    """`matrix` with only the first `count` stored entries of each row."""
    return kept_entries(matrix, np.arange(matrix.nnz) - for_each_entry(matrix, matrix.indptr[:-1]) < count)


def _lower_bounds(matrix: sparse.csr_array, count: int) -> NDArray[Any]:
    """For each row, a lower bound on its `count`th largest value, or 0 if the row is short.

    The row is cut into 3 × `count` slices. The bound is the `count`th largest of the slices' maxima.
    """
    slices = 3 * count
    lengths = np.diff(matrix.indptr).astype(np.int64)
    starts = matrix.indptr[:-1, None] + lengths[:, None] * np.arange(slices) // slices
    padded = np.append(matrix.data, matrix.data.dtype.type(0))  # an empty last row starts past the end
    maxima = np.maximum.reduceat(padded, starts.ravel()).reshape(-1, slices)
    return np.where(lengths >= slices, np.sort(maxima)[:, -count], 0)


def kept_entries(matrix: sparse.csr_array, keep: NDArray[np.bool_]) -> sparse.csr_array:
    """`matrix` with only the stored entries that `keep` marks. `keep` lines up with `matrix.data`."""
    places = np.flatnonzero(keep)
    starts = np.searchsorted(places, matrix.indptr).astype(matrix.indptr.dtype)
    return sparse.csr_array((matrix.data[places], matrix.indices[places], starts), shape=matrix.shape)
