import numpy as np
import pytest
from scipy import sparse
from sklearn.preprocessing import normalize

from cltc_spark.maths.arrays import dense, row_lengths, unit_rows, with_values


@pytest.mark.parametrize("kind", [np.array, sparse.csr_array])
def test_unit_rows_match_scikit_learn(kind):
    matrix = np.array([[3.0, 0, -4], [0, 0, 0], [0, 2, 0]])
    assert dense(unit_rows(kind(matrix))) == pytest.approx(normalize(matrix))


def test_row_lengths_leave_shared_index_arrays_alone():
    unsorted = sparse.csr_array(([3.0, 4.0], [2, 0], [0, 2]), shape=(1, 3))
    assert row_lengths(with_values(unsorted, 2 * unsorted.data)).tolist() == [10]
    assert unsorted.toarray().tolist() == [[4, 0, 3]]
