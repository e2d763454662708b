"""Which documents a person should review, and what their labels say of the documents near them."""

import numpy as np
from scipy import linalg

from cltc_spark.classify.naive_bayes import one_hot
from cltc_spark.classify.parameters import Parameters
from cltc_spark.maths.arrays import Floats, Integers

_MOST_CORRECTIONS = 3000  # the kernel regression takes their number cubed


def spread_errors(vectors: Floats, probabilities: Floats, reviewed: Integers, parameters: Parameters) -> Floats:
    """Documents × classes: K(all, R) (K(R, R) + penalty)⁻¹ (Y - P), where R are the reviewed documents.

    This is kernel ridge regression of the errors that a run without the review makes on them. K is a power of the
    cosine of the LSA `vectors`, Y the reviewed labels, and P the `probabilities` of that run.
    """
    rows = np.flatnonzero(reviewed >= 0)[:_MOST_CORRECTIONS]
    kernel = _kernel(vectors, vectors[rows], parameters.correction_power)
    errors = one_hot(reviewed[rows], probabilities.shape[1]) - probabilities[rows]
    solution = linalg.solve(kernel[rows] + parameters.correction_penalty * np.eye(len(rows)), errors, assume_a="sym")
    return np.asarray(kernel @ solution.astype(np.float32))


def corrections(errors: Floats, transfer_weight: float, classes: int, parameters: Parameters) -> Floats:
    """What the spread errors add to the scores.

    Their cube is large only where several reviewed documents agree, and those then outweigh any first stage.
    """
    weight = parameters.correction_weight * np.sqrt(min(1, classes / 10))
    against_first = parameters.correction_transfer_weight * errors + parameters.correction_cube * errors**3
    return np.asarray(weight * errors + transfer_weight * against_first)


def most_instructive(
    vectors: Floats, probabilities: Floats, reviewed: Integers, count: int, parameters: Parameters
) -> tuple[Integers, Floats]:
    """The places of up to `count` documents that are not reviewed yet, best first, and the doubt that each settles.

    A document stands for those near it. Each choice is the one that stands for the most doubt, which is then taken
    off, so the next one comes from elsewhere.
    """
    labels = probabilities.argmax(axis=1)
    doubt = 1 - probabilities.max(axis=1) + parameters.review_floor
    doubt = (doubt / np.bincount(labels)[labels] ** parameters.review_balance).astype(np.float32)
    kernel = _kernel(vectors, vectors, parameters.review_power)
    np.fill_diagonal(kernel, 1)
    is_open = reviewed < 0
    doubt *= np.prod(1 - kernel[~is_open], axis=0)
    # A gain only falls, so an old one is an upper bound, and only the largest need be worked out again.
    bounds = np.where(is_open, kernel @ doubt, -np.inf)
    chosen: list[int] = []
    gains: list[float] = []
    while len(chosen) < min(count, is_open.sum()):
        best = int(bounds.argmax())
        bounds[best] = gain = kernel[best] @ doubt
        if gain >= bounds.max():
            chosen.append(best)
            gains.append(gain)
            bounds[best] = -np.inf
            doubt *= 1 - kernel[best]
    return np.array(chosen, np.intp), np.array(gains)


def _kernel(first: Floats, second: Floats, power: float) -> Floats:
    cosines = first @ second.T
    return np.asarray(np.power(np.clip(cosines, 0, 1, out=cosines), np.float32(power), out=cosines))
