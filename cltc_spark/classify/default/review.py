"""Active learning: which documents a person should review next."""

import numpy as np

from cltc_spark.classify.default.neighbours import cosine_kernel
from cltc_spark.classify.parameters import DefaultParameters
from cltc_spark.maths.arrays import Floats, Integers


def most_informative(
    vectors: Floats, probabilities: Floats, fixed_labels: Integers, parameters: DefaultParameters
) -> tuple[Integers, Floats]:
    """The indices of up to `review_rows` documents that have no label yet, best first, and the gain of each.

    They are both uncertain and typical. With K the `cosine_kernel` of the LSA `vectors`:

        uncertainty[j] = (1 - max_c P[j,c] + floor) / (the size of j's class)^power
        gain[d] = Σ_j K[d,j] uncertainty[j]

    Each document d that is fixed or chosen multiplies uncertainty[j] by 1 - K[d,j], so the next comes from elsewhere.
    The search is lazy greedy: a gain only falls, so only the largest old one need be computed again.
    """
    predicted = probabilities.argmax(axis=1)
    class_sizes = np.bincount(predicted)[predicted]
    uncertainty = 1 - probabilities.max(axis=1) + parameters.review_floor
    uncertainty = (uncertainty / class_sizes**parameters.review_balance_power).astype(np.float32)
    kernel = cosine_kernel(vectors, vectors, parameters.review_kernel_power)
    np.fill_diagonal(kernel, 1)
    is_candidate = fixed_labels < 0
    uncertainty *= np.prod(1 - kernel[~is_candidate], axis=0)

    upper_bounds = np.where(is_candidate, kernel @ uncertainty, -np.inf)
    chosen: list[int] = []
    gains: list[float] = []
    while len(chosen) < min(parameters.review_rows, is_candidate.sum()):
        best = int(upper_bounds.argmax())
        upper_bounds[best] = gain = kernel[best] @ uncertainty
        if gain >= upper_bounds.max():
            chosen.append(best)
            gains.append(gain)
            upper_bounds[best] = -np.inf
            uncertainty *= 1 - kernel[best]
    return np.array(chosen, np.intp), np.array(gains)
