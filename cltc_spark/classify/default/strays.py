"""Evidence that a document fits no class, which needs no document that does fit.

One document says little, as its cosine with any class is small. The mean of its neighbourhood has about 0.1 to 0.3
with the right class, and under 0.1 with the best of some wrong ones, in every corpus that was tried.
"""

import numpy as np
from scipy import sparse, special

from cltc_spark.classify.default.transfer import Design
from cltc_spark.classify.parameters import Parameters
from cltc_spark.maths.arrays import TINY, Floats, row_lengths

_HOPS = 3
_PROJECTIONS = 128  # random directions; a length is then known to about 6%
_LEAST_COSINE = 0.006  # keeps its logarithm finite
_SHARPNESS = 4  # of the line between clear strays and the rest
_FEW_DOCUMENTS = 20  # the mean of fewer is still noisy, which lowers its cosines


def neighbourhood_cosines(design: Design, scores: Floats, neighbours: sparse.csr_array) -> Floats:
    """Documents × classes: the cosine between each row of A³φ and each class's weight vector.

    `design` is φ, and `scores` is φ times the weight vectors at length one. Lengths come from a random projection.
    """
    signs = np.random.default_rng(0).integers(2, size=(design.shape[1], _PROJECTIONS), dtype=np.int8) * 2 - 1
    both = np.hstack([design.matmat(signs * np.float32(_PROJECTIONS**-0.5)), scores])
    is_alone = np.maximum(0, 1 - neighbours.sum(axis=1))[:, None]
    for _ in range(_HOPS):
        both = neighbours @ both + is_alone * both
    return np.asarray(both[:, _PROJECTIONS:] / (row_lengths(both[:, :_PROJECTIONS])[:, None] + TINY))


def stray_scores(cosines: Floats, parameters: Parameters) -> Floats:
    """For each document: bias + a × log(typical cosine / its cosine) + b × the input's share of clear strays.

    The first term finds strays beside documents that fit. The second finds an input in which nothing fits, and
    spares the unusual documents of an input without strays.
    """
    best, highest = cosines.argmax(axis=1), cosines.max(axis=1)
    # What a neighbourhood shares with every class, such as a site's boilerplate, is no sign that it fits one.
    shared = np.maximum(cosines.min(axis=1), 0)
    own = np.maximum(highest - shared, 0) + _LEAST_COSINE
    # Means weighted by the squared cosine, so that a crowd of strays barely counts.
    of_class = np.bincount(best, own**3)[best] / np.bincount(best, own**2)[best]
    of_all = np.sum(own**3) / np.sum(own**2)
    typical = of_class ** (1 - parameters.typical_pooling) * of_all**parameters.typical_pooling
    line = parameters.clear_stray_cosine * np.sqrt(len(own) / (len(own) + _FEW_DOCUMENTS))
    clear_share = special.expit(_SHARPNESS * np.log(line / own)).mean()
    relative = parameters.stray_cosine_weight * np.log(typical / own)
    return np.asarray(parameters.stray_bias + relative + parameters.clear_stray_weight * clear_share, np.float32)
