import numpy as np
import pytest
from cluster_matrices import rows_of
from scipy import sparse

from cltc_spark.cluster.default.features import feature_map
from cltc_spark.cluster.parameters import DefaultParameters


def test_a_feature_is_weighted_by_the_root_of_its_idf_and_an_unused_one_is_dropped():
    sample = rows_of([[1, 1], [1, 0], [1, 0], [1, 0]])  # the words are in four documents and in one
    features = sparse.csr_array(np.array([[1, 0, 0.5, 0], [1, 0, 0, 2]]))
    frequencies = np.array([4, 2, 1])  # 4 + 1 is capped at the sample's size, and a weight of 2 counts once
    expected = np.array([[1, 0.5, 0], [1, 0, 2]]) * np.sqrt(np.log(5 / (frequencies + 0.5)))
    assert feature_map(sample, features, DefaultParameters()).toarray() == pytest.approx(expected)
