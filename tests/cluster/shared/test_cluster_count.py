import numpy as np
import pytest

from cltc_spark.cluster.parameters import DefaultParameters, SharedParameters
from cltc_spark.cluster.shared.cluster_count import choose_count


def chosen(points, parameters):
    return choose_count(points - points.mean(axis=0), np.zeros(len(points), int), parameters)


def blobs(count, size):
    return np.repeat(np.eye(count), size, axis=0) + 0.03 * np.random.default_rng(0).normal(size=(count * size, count))


def test_the_default_method_can_choose_more_than_thirty():
    assert chosen(blobs(40, 15), DefaultParameters(choice_starts=1))[0] == 40


def test_two_steady_clusters_that_are_alike_count_as_one():
    points = blobs(5, 40) @ np.array([[1, 0, 0, 0.4], [1, 0, 0, -0.4], [0, 1, 0, 0], [0, 0, 1, 0], [0, -1, -1, 0]])
    count, scores = chosen(points, DefaultParameters(candidate_counts=(4, 5)))
    assert count == 4
    assert [score.agreement for score in scores] == pytest.approx([1, 1])
    # At length one, and less the mean of all five, the two centres are (0.70, 0, 0, ±0.555).
    assert scores[1].overlap == pytest.approx((0.7**2 - 0.555**2) / (0.7**2 + 0.555**2), abs=0.02)
    assert chosen(points, SharedParameters(candidate_counts=(4, 5)))[0] == 5  # the paper's methods go by agreement
