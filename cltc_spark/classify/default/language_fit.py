"""One language's part of the model: EM on its sample, and then the linear model that gives the same scores."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import special

from cltc_spark.classify.default.calibration import Calibration
from cltc_spark.classify.default.distillation import (
    LinearPart,
    first_stage_weights,
    regression,
    rival_weights,
    scattered_rows,
    word_vote_weights,
)
from cltc_spark.classify.default.em import EMResult
from cltc_spark.classify.default.residuals import predicted_residuals, score_offsets
from cltc_spark.classify.default.sample import LanguageSample
from cltc_spark.classify.default.statistics import relative_sizes
from cltc_spark.maths.arrays import Floats, Integers, Matrix, dense


@dataclass(frozen=True)
class LanguageFit:
    """z ≈ x · (base weights + word weights) + base bias. A full pass replaces only the word weights."""

    sample: LanguageSample
    base: LinearPart  # all of z but the words' vote
    temperature: float  # τ
    class_weights: Floats  # r, as in `Calibration`
    stray: LinearPart  # the log odds of fitting no class, for a model without a column for that
    word_factors: Floats | None = None  # as in `Round`; None if EM did not run
    word_weights: Matrix | None = None  # the words' vote; None if EM did not run
    moved: tuple[float, ...] = ()  # as in `EMResult`, for the run that gives the labels

    @classmethod
    def unrefined(cls, sample: LanguageSample, *, open_set: bool) -> Self:
        """The first stage alone. The strays' score, if they have one, is a constant."""
        bias = np.zeros(sample.classes + open_set)
        bias[sample.classes :] = sample.stray_threshold
        base = LinearPart(first_stage_weights(sample, open_set=open_set), bias)
        temperature = sample.alpha * sample.parameters.first_stage_temperature
        return cls(sample, base, temperature, np.ones(len(bias)), _no_strays(sample))

    @classmethod
    def refined(cls, sample: LanguageSample, max_rounds: int, *, open_set: bool, will_recount: bool) -> Self:
        """`will_recount` says that the language has more input than the sample, so full passes will follow."""
        last, moved = _run_em(sample, max_rounds, with_strays=open_set)
        first_weights = first_stage_weights(sample, open_set=open_set)
        word_counts = scattered_rows(last.word_counts, sample.used_words, len(sample.idf))
        word_weights = word_vote_weights(word_counts, sample.document_frequencies, last.word_factors, sample.parameters)

        # The regression supplies the part of z that those two sets of weights do not. If the word weights are final,
        # it also undoes each document's vote for itself, which they include and EM left out.
        word_scores = last.word_scores if will_recount else dense(sample.documents @ word_weights)
        targets = last.scores - word_scores - dense(sample.documents @ first_weights)
        remainder = regression(sample, targets, rival_weights(last.scores, sample.parameters))
        base = LinearPart(first_weights + remainder.weights, remainder.bias)

        stray = _no_strays(sample) if open_set else _stray_log_odds(sample, max_rounds)
        temperature, class_weights = _calibrate(sample, last.scores)
        return cls(sample, base, temperature, class_weights, stray, last.word_factors, word_weights, tuple(moved))

    def recounted(self, word_counts: Matrix, document_frequencies: Integers) -> Self:
        """The M-step of a full pass. The arguments have a row for each word of the whole vocabulary."""
        assert self.word_factors is not None
        span, parameters = self.sample.span, self.sample.parameters
        weights = word_vote_weights(word_counts[span], document_frequencies[span], self.word_factors, parameters)
        return replace(self, word_weights=weights)

    def final(self) -> LinearPart:
        """The model that gives z / τ."""
        weights = self.base.weights if self.word_weights is None else self.base.weights + self.word_weights
        return LinearPart(weights / np.float32(self.temperature), self.base.bias / self.temperature)


def _run_em(sample: LanguageSample, max_rounds: int, *, with_strays: bool) -> EMResult:
    """With fixed documents EM runs twice: first without their labels, to find its residuals on them."""
    parameters, fixed_labels = sample.parameters, sample.rows.label
    em = sample.em(with_strays=with_strays)
    unconstrained = em.run(max_rounds)
    if (fixed_labels < 0).all():
        return unconstrained
    scores = unconstrained.last_round.scores
    residuals = predicted_residuals(sample.lsa_vectors, _probabilities(sample, scores), fixed_labels, parameters)
    coverage = np.isin(scores.argmax(axis=1), fixed_labels).mean()  # the share of documents in a class with labels
    if coverage < parameters.min_coverage:
        # Small residuals would then all pull towards the same few classes.
        residuals *= np.abs(residuals) > parameters.min_partial_residual
    offsets = score_offsets(residuals, sample.alpha, sample.classes, parameters)
    return replace(em, fixed_labels=fixed_labels, offsets=offsets).run(max_rounds)


def _stray_log_odds(sample: LanguageSample, max_rounds: int) -> LinearPart:
    """A regression of logit P(stray), which comes from a separate run of EM with strays."""
    scores = _run_em(sample, max_rounds, with_strays=True).last_round.scores
    floor = sample.parameters.min_stray_probability
    stray = _probabilities(sample, scores)[:, -1:].clip(floor, 1 - floor)
    return regression(sample, special.logit(stray))


def _no_strays(sample: LanguageSample) -> LinearPart:
    """The lowest log odds, for every document."""
    bias = np.array([special.logit(sample.parameters.min_stray_probability)])
    return LinearPart(np.zeros((len(sample.idf), 1), np.float32), bias)


def _calibrate(sample: LanguageSample, scores: Floats) -> tuple[float, Floats]:
    """The temperature τ and each label's weight r, from EM's scores z.

        τ = (base + a α + b × the part of α for small classes) × excess classes^c / kept^d
        r[c] = min(1, the relative size of c)^power

    `kept` is the share of the first stage's labels that EM did not give to another class. If it is low the first stage
    is weak, and whole clusters may be wrong. With strays, τ also grows where neighbours are unrelated.
    """
    parameters, labels = sample.parameters, scores.argmax(axis=1)
    is_kept = (labels == sample.first_scores.argmax(axis=1)) | (labels == sample.classes)
    kept_share = (is_kept.sum() + 1) / (len(labels) + 1)
    temperature = parameters.base_temperature + parameters.temperature_alpha_weight * sample.alpha
    temperature += parameters.temperature_small_class_weight * sample.small_class_alpha
    temperature /= kept_share**parameters.temperature_kept_power
    temperature *= sample.excess_classes**parameters.temperature_classes_power
    if scores.shape[1] > sample.classes:
        temperature *= 1 + parameters.unrelated_temperature * sample.unrelated_alpha
    sizes = relative_sizes(np.bincount(labels, minlength=scores.shape[1]))
    return float(temperature), np.minimum(1, sizes) ** parameters.class_weight_power


def _probabilities(sample: LanguageSample, scores: Floats) -> Floats:
    """The calibrated probabilities for EM's scores z."""
    temperature, class_weights = _calibrate(sample, scores)
    one_language = Calibration(sample.parameters.tail_exponent, class_weights[None])
    return one_language.probabilities(scores / temperature, language=np.zeros(1, int))
