"""New values on a sparse matrix's pattern."""

from typing import Any

from numpy.typing import NDArray
from scipy import sparse


def with_values(matrix: sparse.csr_array, values: NDArray[Any]) -> sparse.csr_array:
    """The same pattern. Its index arrays are shared, so the result must not be sorted in place."""
    return sparse.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)
