import numpy as np
import pytest

from cltc_spark.cluster.describe.layout import cluster_angles, positions


def test_on_the_map_similar_clusters_are_neighbours_and_documents_lean():
    angles = cluster_angles(np.array([[1, 0, 0], [0, 0, 1], [1, 1, 0], [0, 1, 1]], float))
    assert np.degrees(angles).tolist() == [0, 270, 90, 180]
    x, y = positions(np.array([[0.5, 0, 0, 0], [0.2, 0, 0.15, 0]]), np.array([0, 0]), angles)
    assert (x[0], y[0]) == pytest.approx((0.5, 0))
    assert 0 < y[1] < x[1] and np.hypot(x[1], y[1]) == pytest.approx(0.2)
