"""Evidence that a document fits no class. It works even if no document of the input fits one.

A single document has a small cosine with every class. The mean of its neighbourhood has about 0.1 to 0.3 with the
right class, and under 0.1 with the best of some wrong ones, in every corpus that was tried.
"""

import numpy as np
from scipy import sparse, special

from cltc_spark.classify.default.feature_space import DesignMatrix
from cltc_spark.classify.parameters import DefaultParameters
from cltc_spark.maths.arrays import TINY, Floats, row_lengths


def neighbourhood_cosines(
    design: DesignMatrix, unit_scores: Floats, neighbours: sparse.csr_array, parameters: DefaultParameters
) -> Floats:
    """Documents × classes: the cosine between each row of A^hops φ and each class's weight vector w[c].

    `design` is φ, `neighbours` is A, and `unit_scores` is φ · w[c] / ‖w[c]‖. A^hops φ would be dense, so the lengths of
    its rows are estimated by a random ±1 projection (Johnson-Lindenstrauss).
    """
    projections = parameters.stray_projections
    signs = np.random.default_rng(0).integers(2, size=(design.shape[1], projections), dtype=np.int8) * 2 - 1
    projected = design.matmat(signs * np.float32(projections**-0.5))
    self_loops = np.maximum(0, 1 - neighbours.sum(axis=1))[:, None]  # these bring each row of A to a sum of one
    smoothed = np.hstack([projected, unit_scores])
    for _ in range(parameters.stray_hops):
        smoothed = neighbours @ smoothed + self_loops * smoothed
    norms = row_lengths(smoothed[:, :projections])
    return np.asarray(smoothed[:, projections:] / (norms[:, None] + TINY))


def stray_scores(cosines: Floats, unrelated_alpha: float, parameters: DefaultParameters) -> Floats:
    """For each document: bias + a × log(typical cosine / its cosine) + b × the sample's share of clear strays.

    `cosines` is from `neighbourhood_cosines`, and a document's cosine is that with its nearest class. The term with a
    finds strays among documents that fit. The term with b finds an input in which nothing fits, and is near 0 for an
    input without strays. Where nothing fits, neighbours disagree and so raise α by `unrelated_alpha`. A last term,
    c × `unrelated_alpha` × that share^power, outweighs this only if most documents are clear strays.
    """
    nearest = cosines.argmax(axis=1)
    # What a neighbourhood has in common with every class, such as a site's boilerplate, is no sign that it fits one.
    common = np.maximum(cosines.min(axis=1), 0)
    cosine = np.maximum(cosines.max(axis=1) - common, 0) + parameters.cosine_floor

    # These means are weighted by the squared cosine, so that many strays hardly lower them.
    class_mean = np.bincount(nearest, cosine**3)[nearest] / np.bincount(nearest, cosine**2)[nearest]
    overall_mean = np.sum(cosine**3) / np.sum(cosine**2)
    pooling = parameters.typical_cosine_pooling
    typical = class_mean ** (1 - pooling) * overall_mean**pooling
    contrast = parameters.stray_cosine_weight * np.log(typical / cosine)

    # The mean of a few documents is still noisy, which lowers its cosines, so the threshold is lowered too.
    shrinkage = np.sqrt(len(cosine) / (len(cosine) + parameters.clear_stray_pseudo_documents))
    threshold = parameters.clear_stray_cosine * shrinkage
    clear_share = special.expit(parameters.clear_stray_sharpness * np.log(threshold / cosine)).mean()
    nothing_fits = parameters.clear_stray_weight * clear_share
    nothing_fits += parameters.unrelated_stray_weight * unrelated_alpha * clear_share**parameters.unrelated_stray_power
    return np.asarray(parameters.stray_bias + contrast + nothing_fits, np.float32)
