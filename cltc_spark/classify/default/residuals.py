"""What the labels of fixed documents say about similar documents."""

import numpy as np
from scipy import linalg

from cltc_spark.classify.default.neighbours import cosine_kernel
from cltc_spark.classify.labels import one_hot
from cltc_spark.classify.parameters import DefaultParameters
from cltc_spark.maths.arrays import Floats, Integers


def predicted_residuals(
    vectors: Floats, probabilities: Floats, fixed_labels: Integers, parameters: DefaultParameters
) -> Floats:
    """e = K(all, R) (K(R, R) + λ I)⁻¹ (Y - P[R]), documents × labels: kernel ridge regression.

    R is the fixed documents, and Y their one-hot labels. P is the `probabilities` from a run of EM that did not know
    those labels. K is `cosine_kernel` of the LSA `vectors`.
    """
    fixed = np.flatnonzero(fixed_labels >= 0)[: parameters.max_residuals]
    kernel = cosine_kernel(vectors, vectors[fixed], parameters.residual_kernel_power)
    residuals = one_hot(fixed_labels[fixed], probabilities.shape[1]) - probabilities[fixed]
    regularised = kernel[fixed] + parameters.residual_penalty * np.eye(len(fixed))
    dual_coefficients = linalg.solve(regularised, residuals, assume_a="sym")
    return np.asarray(kernel @ dual_coefficients.astype(np.float32))


def score_offsets(residuals: Floats, alpha: float, classes: int, parameters: DefaultParameters) -> Floats:
    """What the predicted residuals e add to z: a e + α (b e + c e³), documents × labels.

    The cube is large only where several fixed documents agree. As it grows with α, they then outweigh any first stage.
    """
    weight = parameters.residual_weight * np.sqrt(min(1, classes / parameters.residual_classes))
    per_alpha = parameters.residual_alpha_weight * residuals + parameters.residual_cube_weight * residuals**3
    return np.asarray(weight * residuals + alpha * per_alpha)
