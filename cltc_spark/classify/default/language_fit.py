"""One language's part of the model: EM on its sample, and then the linear model that gives the same scores."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse, special
from scipy.sparse.linalg import aslinearoperator

from cltc_spark.classify.calibration import Calibration
from cltc_spark.classify.default import review, word_shares
from cltc_spark.classify.default.em import Settled, centred, relative_sizes
from cltc_spark.classify.default.sample import LanguageSample
from cltc_spark.classify.linear import weights_by_chunks
from cltc_spark.maths.arrays import (
    Floats,
    Integers,
    Matrix,
    dense,
    one_hot_rows,
    row_lengths,
    scaled_columns,
    scaled_rows,
)
from cltc_spark.maths.least_squares import ridge

_SUREST = 1e-3  # the nearest that the probability of a stray comes to 0 or 1


class Scorer(NamedTuple):
    """One language's part of a linear model."""

    weights: Matrix  # words × columns
    bias: Floats


@dataclass(frozen=True)
class LanguageFit:
    sample: LanguageSample
    base: Scorer  # all but the vote of the input's words
    temperature: float
    rivalry: Floats  # as in `Calibration`
    stray: Scorer  # the log odds of fitting no class, for a model without a column for that
    word_factors: Floats | None = None  # None if EM did not run
    word_weights: Matrix | None = None
    moved: tuple[float, ...] = ()  # in each round of the run that gives the labels

    @classmethod
    def unrefined(cls, sample: LanguageSample, *, open_set: bool) -> Self:
        """The first stage alone."""
        weights, bias = _first_stage(sample, open_set), np.zeros(sample.classes + open_set)
        bias[sample.classes :] = sample.stray_bar
        temperature = sample.transfer_weight * sample.parameters.first_temperature
        return cls(sample, Scorer(weights, bias), temperature, np.ones(len(bias)), _no_strays(sample))

    @classmethod
    def refined(cls, sample: LanguageSample, max_rounds: int, *, open_set: bool, will_recount: bool) -> Self:
        """`will_recount` says that the language has more input than the sample, so passes will count it."""
        settled = _settled(sample, max_rounds, with_strays=open_set)
        last, first = settled.last, _first_stage(sample, open_set)
        mass = _over_all_words(last.mass, sample)
        words = _word_weights(mass, sample.frequencies, last.word_factors, sample)
        # The regression supplies all of EM's scores that the first stage and the word weights do not. If those weights
        # are final, that includes undoing each document's vote for itself, which EM left out.
        word_scores = last.word_scores if will_recount else dense(sample.documents @ words)
        rest = _regressed(sample, last.scores - word_scores - dense(sample.documents @ first))
        base = Scorer(first + rest.weights, rest.bias)
        stray = _no_strays(sample) if open_set else _strays(sample, max_rounds)
        temperature, rivalry = _calibrated(sample, last.scores)
        return cls(sample, base, temperature, rivalry, stray, last.word_factors, words, tuple(settled.moved))

    def recounted(self, mass: Matrix, frequencies: Integers) -> Self:
        """The M-step of a pass over all the input."""
        assert self.word_factors is not None
        return replace(self, word_weights=_word_weights(mass, frequencies, self.word_factors, self.sample))

    def scorer(self) -> Scorer:
        """The final scores, divided by the temperature."""
        weights = self.base.weights if self.word_weights is None else self.base.weights + self.word_weights
        return Scorer(weights / np.float32(self.temperature), self.base.bias / self.temperature)


def _settled(sample: LanguageSample, max_rounds: int, *, with_strays: bool) -> Settled:
    """With fixed documents EM runs twice: first without their labels, to find its errors on them."""
    tuned, em = sample.parameters, sample.em(with_strays=with_strays)
    settled, labels = em.settle(max_rounds), sample.rows.label
    if (labels < 0).all():
        return settled
    errors = review.spread_errors(sample.vectors, _probabilities(sample, settled.last.scores), labels, tuned)
    if np.isin(settled.last.scores.argmax(axis=1), labels).mean() < tuned.enough_classes:
        # The labels leave out much of the input, so their small errors would all pull towards the same few classes.
        errors *= np.abs(errors) > tuned.least_partial_error
    corrections = review.corrections(errors, sample.transfer_weight, sample.classes, tuned)
    return replace(em, fixed=labels, corrections=corrections).settle(max_rounds)


def _strays(sample: LanguageSample, max_rounds: int) -> Scorer:
    """The log odds of a stray, by a run of EM that has them."""
    stray = _probabilities(sample, _settled(sample, max_rounds, with_strays=True).last.scores)[:, -1:]
    return _regressed(sample, special.logit(stray.clip(_SUREST, 1 - _SUREST)))


def _no_strays(sample: LanguageSample) -> Scorer:
    return Scorer(np.zeros((len(sample.idf), 1), np.float32), np.array([special.logit(_SUREST)]))


def _calibrated(sample: LanguageSample, scores: Floats) -> tuple[float, Floats]:
    """The temperature, and each label's rivalry.

    The temperature rises with the share of labels that EM changed, as a weak first stage leaves whole clusters wrong.
    """
    tuned, labels = sample.parameters, scores.argmax(axis=1)
    is_kept = (labels == sample.first_scores.argmax(axis=1)) | (labels == sample.classes)
    temperature = tuned.temperature + tuned.temperature_transfer * sample.transfer_weight
    temperature += tuned.temperature_small_class * sample.small_class_weight
    temperature /= ((is_kept.sum() + 1) / (len(labels) + 1)) ** tuned.temperature_change
    temperature *= sample.excess_classes**tuned.temperature_classes
    sizes = relative_sizes(np.bincount(labels, minlength=scores.shape[1]))
    return float(temperature), np.minimum(1, sizes) ** tuned.rivalry_power


def _probabilities(sample: LanguageSample, scores: Floats) -> Floats:
    temperature, rivalry = _calibrated(sample, scores)
    return Calibration(sample.parameters.tail, rivalry[None]).probabilities(scores / temperature, np.zeros(1, int))


def _first_stage(sample: LanguageSample, open_set: bool) -> Matrix:
    """α times its weights, with a column of zeros for the strays if there are any."""
    weights = sample.first_weights * np.float32(sample.transfer_weight)
    if isinstance(weights, sparse.csr_array):
        weights.resize(weights.shape[0], sample.classes + open_set)
        return weights
    return np.pad(weights, ((0, 0), (0, int(open_set))))


def _word_weights(mass: Matrix, frequencies: Integers, factors: Floats, sample: LanguageSample) -> Matrix:
    """A stored model cannot leave a document out. It leaves out one average document's part of each word instead."""
    kept = (1 - 1 / np.maximum(1, frequencies)).astype(np.float32)
    shares = scaled_rows(word_shares.shares(mass, sample.parameters.smoothing), kept)
    # With many classes the mean share is negligible, and taking it off would fill the sparse matrix.
    weights: Matrix = scaled_columns(shares if sparse.issparse(shares) else centred(shares), factors)
    return weights


def _regressed(sample: LanguageSample, targets: Floats) -> Scorer:
    """Ridge regression of documents × columns on x.

    It leaves out a word that only one document has and that the first stage lacks, as nothing is known of it.
    """
    words = np.flatnonzero(sample.frequencies + (row_lengths(sample.first_weights) > 0) > 1)
    words = np.intersect1d(words, sample.used)
    design, bias = aslinearoperator(sample.documents[:, words]), targets.mean(axis=0)
    residuals, penalty = (targets - bias).astype(np.float32), sample.parameters.distillation_penalty
    weights = weights_by_chunks(lambda chunk: ridge(design, residuals[:, chunk], penalty), len(words), targets.shape[1])
    return Scorer(_over_all_words(weights, sample, words), bias)


def _over_all_words(matrix: Matrix, sample: LanguageSample, words: Integers | None = None) -> Matrix:
    """From a row for each of `words`, by default the sample's, to a row for each word of the language."""
    words = sample.used if words is None else words
    placed: Matrix = one_hot_rows(words, len(sample.idf)).T.tocsr() @ matrix
    return placed
