"""EM's scores as word weights, so that a stored model can label a document without the sample."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import aslinearoperator

from cltc_spark.classify.default import word_vote
from cltc_spark.classify.default.sample import LanguageSample
from cltc_spark.classify.default.statistics import centred, rms
from cltc_spark.classify.linear import weights_by_chunks
from cltc_spark.classify.parameters import DefaultParameters
from cltc_spark.maths.arrays import (
    TINY,
    Floats,
    Integers,
    Matrix,
    one_hot_rows,
    row_lengths,
    scaled_columns,
    scaled_rows,
)
from cltc_spark.maths.least_squares import ridge


class LinearPart(NamedTuple):
    """One language's part of a `Linear`."""

    weights: Matrix  # the language's words × columns
    bias: Floats  # for each column


def first_stage_weights(sample: LanguageSample, *, open_set: bool) -> Matrix:
    """The weights that give α s. If `open_set`, they have a last column of zeros for the strays."""
    weights = sample.first_weights * np.float32(sample.alpha)
    if isinstance(weights, sparse.csr_array):
        weights.resize(weights.shape[0], sample.classes + open_set)
        return weights
    return np.pad(weights, ((0, 0), (0, int(open_set))))


def word_vote_weights(
    word_counts: Matrix, document_frequencies: Integers, word_factors: Floats, parameters: DefaultParameters
) -> Matrix:
    """The weights that give γ presence g, words × labels: factor[c] (1 - 1 / df[w]) (share[w,c] - the mean share of w).

    EM leaves each document out of its own vote, and a stored model cannot. 1 - 1 / df leaves out an average one.
    """
    discounts = (1 - 1 / np.maximum(1, document_frequencies)).astype(np.float32)
    shares = scaled_rows(word_vote.class_shares(word_counts, parameters), discounts)
    # With many classes the mean share is negligible, and subtracting it would fill the sparse matrix.
    weights: Matrix = scaled_columns(shares if sparse.issparse(shares) else centred(shares), word_factors)
    return weights


def rival_weights(scores: Floats, parameters: DefaultParameters) -> Floats | None:
    """floor + (1 - floor) exp(-gap / the RMS of z), where gap[d,c] = max_k z[d,k] - z[d,c]. None if the floor is 1.

    A few words cannot repeat all of a teacher's scores. With these weights they repeat those that decide the label.
    """
    floor = parameters.far_class_weight
    if floor == 1:
        return None
    gaps = scores.max(axis=1, keepdims=True) - scores
    return np.asarray(floor + (1 - floor) * np.exp(-gaps / (rms(scores) + TINY)), np.float32)


def regression(sample: LanguageSample, targets: Floats, importance: Floats | None = None) -> LinearPart:
    """Ridge regression of `targets`, documents × columns, on x. The bias is the targets' mean.

    `importance` weighs each target's error.
    A word that only one document has is left out unless the first stage knows it, as nothing else supports its weight.
    """
    frequencies, is_known = sample.document_frequencies, row_lengths(sample.first_weights) > 0
    words = np.flatnonzero((frequencies > 1) | ((frequencies == 1) & is_known))
    design, bias = aslinearoperator(sample.documents[:, words]), targets.mean(axis=0)
    deviations = (targets - bias).astype(np.float32)

    def solve(chunk: slice) -> Floats:
        if importance is None:
            return ridge(design, deviations[:, chunk], sample.parameters.distillation_penalty)
        return ridge(design, deviations[:, chunk], sample.parameters.weighted_penalty, importance[:, chunk])

    weights = weights_by_chunks(solve, len(words), targets.shape[1])
    return LinearPart(scattered_rows(weights, words, len(sample.idf)), bias)


def scattered_rows(matrix: Matrix, indices: Integers, height: int) -> Matrix:
    """A matrix of `height` rows, with those of `matrix` at `indices` and zeros elsewhere."""
    scattered: Matrix = one_hot_rows(indices, height).T.tocsr() @ matrix
    return scattered
