import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from cltc_spark.maths.agreement import adjusted_rand_index
from cltc_spark.maths.arrays import cross_counts


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 4)), min_size=1, max_size=40))
def test_the_adjusted_rand_index_matches_scikit_learn(labels):
    first, second = np.array(labels).T
    assert adjusted_rand_index(cross_counts(first, second, (4, 5))) == pytest.approx(adjusted_rand_score(first, second))
