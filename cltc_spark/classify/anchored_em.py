"""EM in one language, in which the first stage keeps a vote: the input's own words refine it, but cannot drift off."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from cltc_spark.classify import affinity, naive_bayes
from cltc_spark.classify.naive_bayes import Counts, posteriors
from cltc_spark.maths.arrays import Floats

TOLERANCE = 2e-3  # the share of all probability that moved to another class in a round
_FIRST_PACE = 0.6
_BRAKE = 0.7
_CERTAINTY_POWER = 4  # a document teaches by this power of its highest probability


class Votes(NamedTuple):
    """How much each kind of evidence counts."""

    first_stage: float
    input_words: float
    prior: float
    smoothing: float  # of the input's words, as in `affinity.affinities`


class Scorer(NamedTuple):
    """One language's part of a linear model."""

    weights: Floats  # words × classes
    bias: Floats


class Settled(NamedTuple):
    membership: Floats  # documents × classes
    reliability: float  # from 0 to 1: how much of the input's evidence is left when no document votes for itself
    moved: list[float]  # in each round


def lessons(membership: Floats) -> Floats:
    """What each document teaches each class. Doubtful documents teach little."""
    return np.asarray(membership * membership.max(axis=1, keepdims=True) ** _CERTAINTY_POWER)


def count(documents: sparse.csr_array, membership: Floats) -> Counts:
    return Counts(documents.T @ lessons(membership).astype(documents.dtype), membership.sum(axis=0))


@dataclass(frozen=True)
class AnchoredEM:
    sample: sparse.csr_array  # weighted documents × the language's words
    yardstick: sparse.csr_array  # the documents over which the input's words are scaled to a spread of 1
    anchor: Scorer  # the first stage
    taught: Floats  # words × classes: the mass of labelled documents in this language
    votes: Votes

    def settle(self, membership: Floats, max_rounds: int) -> Settled:
        """EM on the sample, in which each document is judged by the others."""
        first_scores = self.sample @ self.anchor.weights
        history: list[float] = []
        reliability, pace, step = 0.0, _FIRST_PACE, np.zeros(membership.shape)
        for _ in range(max_rounds):
            counts = count(self.sample, membership)
            mass = counts.words + self.taught
            held_out = affinity.held_out_scores(self.sample, lessons(membership), mass, self.votes.smoothing)
            scale = affinity.spread(self.yardstick @ affinity.affinities(mass, self.votes.smoothing))
            reliability = min(1, affinity.spread(held_out) / scale) if held_out.any() else 0
            found = posteriors(self._combined(first_scores, held_out / scale) + self._bias(counts))
            if np.vdot(step, found - membership) < 0:  # similar documents can swap classes for ever
                pace *= _BRAKE
            step = pace * (found - membership)
            membership = membership + step
            history.append(float(np.abs(step).sum() / 2 / max(1, len(step))))
            if history[-1] < TOLERANCE:
                break
        return Settled(membership, reliability, history)

    def maximise(self, counts: Counts, frequencies: Floats) -> Scorer:
        """The M-step, from the counts of documents in which the words have these document frequencies."""
        learnt = affinity.affinities(counts.words + self.taught, self.votes.smoothing)
        # A stored model cannot leave a document out. It leaves out one average document's part of each word instead.
        witnesses = frequencies + self.taught.any(axis=1)
        trust = (1 - 1 / np.maximum(1, witnesses)).astype(learnt.dtype)
        scaled = learnt * trust[:, None] / affinity.spread(self.yardstick @ learnt)
        return Scorer(self._combined(self.anchor.weights, scaled), self._bias(counts))

    def _combined(self, first_stage: Floats, input_words: Floats) -> Floats:
        return self.votes.first_stage * first_stage + self.votes.input_words * input_words

    def _bias(self, counts: Counts) -> Floats:
        priors = naive_bayes.class_probabilities(counts.documents)
        return np.asarray(self.votes.first_stage * self.anchor.bias + self.votes.prior * np.log(priors))
