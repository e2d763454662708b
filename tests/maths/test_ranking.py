import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from cltc_spark.maths.ranking import first_of_groups, largest_in_rows


@given(st.integers(0, 2**32 - 1), st.integers(1, 5), st.sampled_from([0.02, 0.3, 0.9]))
def test_largest_values_match_a_plain_sort(seed, count, density):
    rng = np.random.default_rng(seed)
    dense = rng.integers(-3, 6, (8, 80)) * (rng.random((8, 80)) < density) * (rng.random((8, 1)) < 0.8)
    found = largest_in_rows(sparse.csr_array(dense, dtype=np.float32), count)
    for row, columns in zip(dense, np.split(found.indices, found.indptr[1:-1]), strict=True):
        assert columns.tolist() == [column for column in np.argsort(-row, kind="stable")[:count] if row[column] > 0]


def test_the_first_of_each_group_keep_their_order():
    language, label = np.array([1, 0, 1, 1, 0, 1]), np.array([0, 0, 0, 1, 0, 0])
    assert first_of_groups(np.array([4, 1, 5, 2, 0, 3]), 2, language).tolist() == [4, 1, 5, 2]
    assert first_of_groups(np.array([4, 1, 5, 2, 0, 3]), 1, language, label).tolist() == [4, 5, 3]
