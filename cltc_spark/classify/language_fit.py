"""The default method in one language: two runs of anchored EM, one among the classes and one with strays too."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse, special

from cltc_spark.classify import affinity, anchored_em
from cltc_spark.classify.anchored_em import AnchoredEM, Scorer, Votes
from cltc_spark.classify.naive_bayes import Counts, class_probabilities, posteriors
from cltc_spark.maths.arrays import Floats

_AMONG_CLASSES = Votes(first_stage=2, input_words=9, prior=1.5, smoothing=0.2)
_WITH_STRAYS = Votes(first_stage=1, input_words=7, prior=0.5, smoothing=0.07)
_START_SHARPNESS = 4
_USUAL_SPREAD, _USUAL_DOCUMENTS = 2, 2  # of first-stage scores: what is assumed until the input shows otherwise
_CORE = 1.7  # × a class's typical first-stage score: a document below it starts as a stray
_LEAST_CORE = 0.08  # of a class's documents
_EVEN = 0.85  # × the same: here the first stage favours neither the class nor the strays
_LIKENESS_RANGE = (0.25, 0.45)
_CALIBRATED_SPREAD = 5
_SECOND_VOTE = 3
_FALLBACK_TRUST = 0.14  # a stray's words say little about these classes, so its label leans on the priors


@dataclass(frozen=True)
class LanguageFit:
    """Arrays are over the language's own words."""

    runs: tuple[AnchoredEM, AnchoredEM]  # among the classes, and with strays
    counts: tuple[Counts, ...]  # of each run
    frequencies: Floats  # of the words, in the documents that were counted
    reliability: float
    moved: list[float]  # in each round on the sample, of both runs in turn
    converged: bool

    @classmethod
    def on_sample(
        cls,
        sample: sparse.csr_array,
        labelled: sparse.csr_array,
        transferred: Floats,
        taught: Floats,
        max_rounds: int,
        unseen_spread: float = _USUAL_SPREAD,
    ) -> Self:
        """`labelled` is a few labelled documents of this language, `taught` the mass of all of them.

        `unseen_spread` stands in for that of the first stage's scores, if the language has no document at all.
        """
        yardstick = sparse.vstack([sample, labelled], format="csr")
        first = affinity.first_weights(transferred)
        first /= _first_spread(yardstick @ first) if yardstick.shape[0] else unseen_spread
        scores = sample @ first
        closed = AnchoredEM(sample, yardstick, Scorer(first, np.zeros(first.shape[1])), taught, _AMONG_CLASSES)
        classes = closed.settle(posteriors(_START_SHARPNESS * scores), max_rounds)

        # Classes regrow from their clearest documents, and what none takes back is stray. That needs an input
        # whose documents vouch for each other: the less they do, the fewer start as strays.
        bar = classes.reliability * typical_scores(scores, classes.membership)
        anchor = Scorer(_padded(first), _padded(-_EVEN * bar))
        opened = AnchoredEM(sample, yardstick, anchor, _padded(taught), _WITH_STRAYS)
        strays = opened.settle(cores(scores, classes.membership, _CORE * bar), max_rounds)
        return cls(
            (closed, opened),
            (anchored_em.count(sample, classes.membership), anchored_em.count(sample, strays.membership)),
            affinity.document_frequencies(sample),
            classes.reliability,
            classes.moved + strays.moved,
            max(classes.moved[-1], strays.moved[-1]) < anchored_em.TOLERANCE,
        )

    def scorers(self) -> list[Scorer]:
        """Each run's M-step."""
        return [run.maximise(counts, self.frequencies) for run, counts in zip(self.runs, self.counts, strict=True)]

    def finished(self) -> tuple[Scorer, Scorer, Scorer]:
        """The first stage, the final model and the fallback."""
        closed, opened = self.scorers()
        # EM's scores are sharper than the truth. Their spread is brought down, the more so the less reliable they are.
        spread = _WITH_STRAYS.first_stage + _WITH_STRAYS.input_words * self.reliability
        calibration = _CALIBRATED_SPREAD * self.reliability / spread
        # A small input, or one of short texts, is a poor witness, so there the first stage gets a second vote.
        anchor, again = self.runs[1].anchor, _SECOND_VOTE * (1 - self.reliability) ** 2
        return (
            self.runs[0].anchor,
            Scorer(
                calibration * opened.weights + again * anchor.weights, calibration * opened.bias + again * anchor.bias
            ),
            Scorer(_FALLBACK_TRUST * closed.weights, _FALLBACK_TRUST * closed.bias + np.log(self.priors)),
        )

    def credence(self) -> float:
        """See `stray_credence`."""
        first, final, fallback = (self.runs[0].sample @ weights + bias for weights, bias in self.finished())
        membership = posteriors(final)
        return stray_credence(first, membership[:, :-1], membership[:, -1:] * posteriors(fallback))

    @property
    def priors(self) -> Floats:
        return class_probabilities(self.counts[0].documents)


def typical_scores(scores: Floats, membership: Floats) -> Floats:
    """Each class's mean score over its documents, weighted by that score so that a crowd of strays barely counts."""
    weights = membership * np.maximum(scores, 0)
    return np.asarray((weights * scores).sum(axis=0) / np.maximum(weights.sum(axis=0), 1e-9))


def cores(scores: Floats, membership: Floats, bar: Floats) -> Floats:
    """Membership in which the documents below their class's bar have moved to one more class."""
    kept = membership * special.expit(_START_SHARPNESS * (membership * (scores - bar)).sum(axis=1))[:, None]
    # A class whose documents all score alike has none above the bar, and could not regrow from nothing.
    shortfall = _LEAST_CORE * membership.sum(axis=0) / np.maximum(kept.sum(axis=0), 1e-300)
    kept = np.minimum(membership, kept * np.maximum(1, shortfall))
    return np.column_stack([kept, (membership - kept).sum(axis=1)])


def stray_credence(scores: Floats, fitting: Floats, guessed: Floats) -> float:
    """How far to believe that the strays are strays, from 0 to 1. `guessed` is their best guess at a class.

    EM fills the extra class with something, if only with half of a dominant class. True strays give themselves away
    by first-stage scores far below those of the documents that fit.
    """
    usual = (fitting * scores).sum(axis=0) / np.maximum(fitting.sum(axis=0), 1e-9)
    likeness = (guessed * scores).sum() / max((guessed * usual).sum(), 1e-9)
    return float(np.interp(likeness, _LIKENESS_RANGE, [1, 0]))


def _first_spread(scores: Floats) -> float:
    squares = len(scores) * affinity.spread(scores) ** 2 + _USUAL_DOCUMENTS * _USUAL_SPREAD**2
    return float(np.sqrt(squares / (len(scores) + _USUAL_DOCUMENTS)))


def _padded(by_class: Floats) -> Floats:
    """With zeros for the strays."""
    return np.concatenate([by_class, np.zeros((*by_class.shape[:-1], 1), by_class.dtype)], axis=-1)
