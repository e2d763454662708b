import numpy as np
import pytest
from scipy import optimize
from scipy.sparse.linalg import aslinearoperator
from sklearn.linear_model import Ridge

from cltc_spark.maths.arrays import unit_rows
from cltc_spark.maths.least_squares import ridge, squared_hinge


def problem(seed):
    rng = np.random.default_rng(seed)
    return unit_rows(rng.standard_normal((40, 15), np.float32)), rng.integers(3, size=40)[:, None] == np.arange(3), rng


@pytest.mark.parametrize("seed", range(3))
def test_ridge_matches_scikit_learn(seed):
    design, targets, _ = problem(seed)
    expected = Ridge(0.5, fit_intercept=False).fit(design, targets).coef_.T
    assert ridge(aslinearoperator(design), targets.astype(np.float32), 0.5) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("seed", range(3))
def test_the_svm_minimises_its_loss(seed):
    design, is_positive, rng = problem(seed)
    weights = rng.uniform(0.5, 2, is_positive.shape)

    def loss(flat):
        scores = design @ flat.reshape(15, 3)
        return (weights * np.maximum(0, np.where(is_positive, 1 - scores, scores)) ** 2).sum() + 1.5 * flat @ flat

    found = squared_hinge(aslinearoperator(design), is_positive, weights, 1.5)
    assert found.ravel() == pytest.approx(optimize.minimize(loss, np.zeros(45)).x, abs=0.01)


def test_weighted_ridge_agrees_with_scikit_learn_for_each_output():
    random = np.random.default_rng(1)
    design, targets, weights = (random.random(shape, np.float32) for shape in ((30, 6), (30, 2), (30, 2)))
    found = ridge(aslinearoperator(design), targets, 0.5, weights)
    for output in range(2):
        oracle = Ridge(0.5, fit_intercept=False).fit(design, targets[:, output], weights[:, output])
        assert found[:, output] == pytest.approx(oracle.coef_, abs=0.02)
