"""The default method in one language: two runs of anchored EM, one among the classes and one with strays too."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse, special

from cltc_spark.classify import affinity, anchored_em
from cltc_spark.classify.anchored_em import AnchoredEM, Votes
from cltc_spark.classify.naive_bayes import Counts, Floats, class_probabilities, posteriors

_AMONG_CLASSES = Votes(first_stage=2, input_words=9, prior=1.5, smoothing=0.2)
_WITH_STRAYS = Votes(first_stage=1, input_words=7, prior=0.5, smoothing=0.07)
_START_SHARPNESS = 4
_USUAL_SPREAD, _USUAL_DOCUMENTS = 2, 2  # of first-stage scores: what is assumed until the input shows otherwise
_CORE = 1.7  # × a class's typical first-stage score: a document below it starts as a stray
_EVEN = 0.85  # × the same: here the first stage favours neither the class nor the strays
STRAY_SHARPNESS = 0.5


@dataclass(frozen=True)
class LanguageFit:
    """Arrays are over the language's own words. Each pair holds the run among the classes, then that with strays."""

    runs: tuple[AnchoredEM, AnchoredEM]
    counts: tuple[Counts, Counts]
    frequencies: Floats  # of the words, in the documents that were counted
    reliability: float
    moved: list[float]  # in each round on the sample, of both runs in turn
    converged: bool

    @classmethod
    def on_sample(
        cls, sample: sparse.csr_array, labelled: sparse.csr_array, transferred: Floats, taught: Floats, max_rounds: int
    ) -> Self:
        """`labelled` is a few labelled documents of this language, `taught` the mass of all of them."""
        yardstick = sparse.vstack([sample, labelled], format="csr")
        first = affinity.first_weights(transferred)
        first /= _first_spread(yardstick @ first)
        scores = sample @ first
        closed = AnchoredEM(sample, yardstick, first, np.zeros(first.shape[1]), taught, _AMONG_CLASSES)
        classes = closed.settle(posteriors(_START_SHARPNESS * scores), max_rounds)

        # Classes regrow from their clearest documents, and what none takes back is stray. That needs an input
        # whose documents vouch for each other: the less they do, the fewer start as strays.
        bar = classes.reliability * typical_scores(scores, classes.membership)
        stray = special.expit(_START_SHARPNESS * (classes.membership * (_CORE * bar - scores)).sum(axis=1))[:, None]
        opened = AnchoredEM(sample, yardstick, _padded(first), _padded(-_EVEN * bar), _padded(taught), _WITH_STRAYS)
        strays = opened.settle(np.hstack([classes.membership * (1 - stray), stray]), max_rounds)
        return cls(
            (closed, opened),
            (anchored_em.count(sample, classes.membership), anchored_em.count(sample, strays.membership)),
            affinity.document_frequencies(sample),
            classes.reliability,
            classes.moved + strays.moved,
            max(classes.moved[-1], strays.moved[-1]) < anchored_em.TOLERANCE,
        )

    def recounted(self, counts: tuple[Counts, Counts], frequencies: Floats) -> Self:
        return replace(self, counts=counts, frequencies=frequencies)

    def model(self, run: int) -> tuple[Floats, Floats]:
        """Weights and bias."""
        return self.runs[run].maximise(self.counts[run], self.frequencies)

    @property
    def priors(self) -> Floats:
        return class_probabilities(self.counts[0].documents)

    @property
    def sharpness(self) -> float:
        """The factor that turns EM's scores, which are sharper than the truth, into calibrated ones.

        It brings their spread to 2 where the first stage stands alone, and to 4 where the input is fully reliable.
        """
        votes = _AMONG_CLASSES
        return 2 * (1 + self.reliability) / (votes.first_stage + votes.input_words * self.reliability)


def typical_scores(scores: Floats, membership: Floats) -> Floats:
    """Each class's mean score over its documents, weighted by that score so that a crowd of strays barely counts."""
    weights = membership * np.maximum(scores, 0)
    return np.asarray((weights * scores).sum(axis=0) / np.maximum(weights.sum(axis=0), 1e-9))


def _first_spread(scores: Floats) -> float:
    squares = len(scores) * affinity.spread(scores) ** 2 + _USUAL_DOCUMENTS * _USUAL_SPREAD**2
    return float(np.sqrt(squares / (len(scores) + _USUAL_DOCUMENTS)))


def _padded(by_class: Floats) -> Floats:
    """With zeros for the strays."""
    return np.concatenate([by_class, np.zeros((*by_class.shape[:-1], 1))], axis=-1)
