import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from cltc_spark.cluster.parameters import SharedParameters
from cltc_spark.cluster.shared.consensus import consensus
from cltc_spark.cluster.shared.offset_kmeans import centres_and_offsets, offset_kmeans

PARAMETERS = SharedParameters()


def test_an_offset_is_not_the_language_mean():
    # Each language lives mostly in one cluster, at -10 or 10. Within both, the second language lies 2 higher.
    cluster, language = np.repeat([0, 0, 1, 1], [9, 1, 1, 9]), np.repeat([0, 1, 0, 1], [9, 1, 1, 9])
    points = (20.0 * cluster - 10 + 2 * language - 1)[:, None]
    _, offsets = centres_and_offsets(points, cluster, language, 2)
    assert offsets[:, 0] == pytest.approx(np.array([-1, 1]) * 3.6 / (3.6 + 10))  # evidence over evidence and ridge


@settings(max_examples=15)
@given(st.integers(0, 1000), st.integers(1, 8), st.integers(0, 6))
def test_no_cluster_is_empty_even_where_points_repeat(seed, count, spare):
    random = np.random.default_rng(seed)
    points = random.integers(1, 3, (count + spare, 2)).astype(float)
    cluster, _ = consensus(points, random.integers(2, size=len(points)), count, 2, PARAMETERS)
    assert set(cluster) == set(range(count))


def test_with_one_language_offset_kmeans_is_plain_kmeans():
    random = np.random.default_rng(0)
    points = np.repeat(8 * np.eye(3), 20, axis=0) + random.standard_normal((60, 3))
    run = offset_kmeans(points, np.zeros(60, int), 3, 0, random, PARAMETERS)
    oracle = KMeans(3, n_init=5, random_state=0).fit(points)
    assert adjusted_rand_score(oracle.labels_, run.labels) == 1
    assert run.inertia == pytest.approx(oracle.inertia_)
