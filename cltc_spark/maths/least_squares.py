"""Ridge regression and the linear SVM for many targets at once, on a design matrix that is never formed."""

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from cltc_spark.maths.arrays import Floats

_TOLERANCE = 3e-3  # of the first residual; a tighter one changes no label
_RIDGE_STEPS = 30  # the cap on conjugate-gradient steps
_WEIGHTED_STEPS = 60  # uneven weights slow them down
_NEWTON_ROUNDS = 4
_NEWTON_STEPS = 7  # the cap on conjugate-gradient steps in each Newton round


def ridge(design: LinearOperator, targets: Floats, penalty: float, weights: Floats | None = None) -> Floats:
    """The W that minimises Σ weights × (design · W - targets)² + penalty ‖W‖², by conjugate gradients.

    `design` is examples × features, `targets` and `weights` are examples × outputs, and W is features × outputs.
    """
    if weights is None:
        return _conjugate_gradients(design, np.float32(1), design.rmatmat(targets), penalty, _RIDGE_STEPS)
    return _conjugate_gradients(design, weights, design.rmatmat(weights * targets), penalty, _WEIGHTED_STEPS)


def squared_hinge(design: LinearOperator, is_positive: Floats, weights: Floats, penalty: float) -> Floats:
    """A one-vs-rest SVM without an intercept, whose margins lie at 0 and 1. Shapes are as in `ridge`.

    `is_positive` and `weights` are examples × outputs.

    With s = design · W, it minimises Σ weight × (max(0, 1 - s)² for a positive, max(0, s)² for a negative)
    + penalty ‖W‖². Each Newton round is a ridge regression on the examples that are on the wrong side of their
    margin (Keerthi and DeCoste, 2005).
    """
    solution = np.zeros((design.shape[1], is_positive.shape[1]), np.float32)
    errors = is_positive.astype(np.float32)
    for number in range(_NEWTON_ROUNDS):
        if number:
            errors = is_positive - design.matmat(solution)
        active = np.where(is_positive, errors >= 0, errors <= 0) * weights.astype(np.float32)
        descent = design.rmatmat(active * errors) - penalty * solution
        solution += _conjugate_gradients(design, active, descent, penalty, _NEWTON_STEPS)
    return solution


def _conjugate_gradients(
    design: LinearOperator, weights: Floats | np.float32, right_side: Floats, penalty: float, steps: int
) -> Floats:
    """Solves (designᵀ · diag(weights) · design + penalty I) W = right_side, as one system for all outputs."""

    def matvec(flat: Floats) -> Floats:
        columns = flat.reshape(right_side.shape)
        return np.ravel(design.rmatmat(weights * design.matmat(columns)) + penalty * columns)

    system = LinearOperator((right_side.size, right_side.size), matvec, dtype=np.float32)
    solution, _ = cg(system, right_side.ravel(), rtol=_TOLERANCE, maxiter=steps)
    return np.asarray(solution.reshape(right_side.shape), np.float32)
