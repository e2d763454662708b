"""The first of each group, and the largest values of each row of a sparse matrix."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.maths.arrays import for_each_entry


def first_of_groups(order: NDArray[Any], count: int, *groups: NDArray[Any]) -> NDArray[Any]:
    """The first `count` places of each group. In `order`, the rows that agree in all of `groups` are together."""
    starts = np.zeros(len(order), bool)
    for values in groups:
        starts[1:] |= np.diff(values[order]) != 0
    places = np.arange(len(order))
    first: NDArray[Any] = order[places - np.maximum.accumulate(np.where(starts, places, 0)) < count]
    return first


def largest_in_rows(matrix: sparse.csr_array, count: int) -> sparse.csr_array:
    """Each row's `count` largest positive values, stored in falling order. Of equal values, the lower column wins."""
    if matrix.nnz > 4 * count * matrix.shape[0]:
        matrix = kept_entries(matrix, matrix.data >= for_each_entry(matrix, _lower_bounds(matrix, count)))
    matrix = kept_entries(matrix, matrix.data > 0)
    rows = for_each_entry(matrix, np.arange(matrix.shape[0], dtype=np.int32))
    order = np.lexsort((matrix.indices, -matrix.data, rows))
    ranked = sparse.csr_array((matrix.data[order], matrix.indices[order], matrix.indptr), shape=matrix.shape)
    return kept_entries(ranked, np.arange(len(rows)) - matrix.indptr[rows] < count)


def _lower_bounds(matrix: sparse.csr_array, count: int) -> NDArray[Any]:
    """Cuts each row into stretches. The `count`th of their maxima cannot exceed the row's `count`th value."""
    lengths, stretches = np.diff(matrix.indptr).astype(np.int64), 3 * count
    starts = matrix.indptr[:-1, None] + lengths[:, None] * np.arange(stretches) // stretches
    maxima = np.maximum.reduceat(np.append(matrix.data, matrix.data.dtype.type(0)), starts.ravel())
    return np.where(lengths >= stretches, np.sort(maxima.reshape(-1, stretches))[:, -count], 0)


def kept_entries(matrix: sparse.csr_array, keep: NDArray[np.bool_]) -> sparse.csr_array:
    places = np.flatnonzero(keep)
    starts = np.searchsorted(places, matrix.indptr).astype(matrix.indptr.dtype)
    return sparse.csr_array((matrix.data[places], matrix.indices[places], starts), shape=matrix.shape)
