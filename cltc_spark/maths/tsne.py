"""Exact t-SNE (van der Maaten and Hinton, 2008), for a thousand points or so. It has no random step."""

import numpy as np

from cltc_spark.maths.arrays import Floats

# Set by judgement, on maps of news, help pages and exam questions.
_STEPS, _EARLY_STEPS = 150, 50
_EARLY_EXAGGERATION = 6
_EXAGGERATION = 1.5  # at 1, rounding errors in the input can grow until they change the picture
_MOMENTUM = 0.8


def tsne(affinities: Floats, start: Floats) -> Floats:
    """Points × 2, by gradient descent from `start`. `affinities` is P, points × points: symmetric, with a sum of one.

    The gradient for y_i is Σ_j (e P_ij − W_ij / Z) W_ij (y_i − y_j), with W_ij = 1 / (1 + ‖y_i − y_j‖²), Z its sum
    over i ≠ j, and the exaggeration e. The step size is points / e.
    """
    size, affinities, points = len(start), affinities.astype(np.float32), start.astype(np.float32)
    velocity, ones = np.zeros_like(points), np.ones((size, 1), np.float32)
    for step in range(_STEPS):
        exaggeration = _EARLY_EXAGGERATION if step < _EARLY_STEPS else _EXAGGERATION
        squares = (points**2).sum(axis=1, keepdims=True)
        kernel = 1 / (np.hstack([-2 * points, squares + 1, ones]) @ np.hstack([points, ones, squares]).T)
        np.fill_diagonal(kernel, 0)
        forces = (exaggeration * affinities - kernel / kernel.sum()) * kernel
        gradient = forces.sum(axis=1, keepdims=True) * points - forces @ points
        velocity = _MOMENTUM * velocity - size / exaggeration * gradient
        points = points + velocity
    return points
