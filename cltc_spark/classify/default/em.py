"""EM on one language's sample.

A document's scores add three votes: the first stage's, its neighbours' and its words'. A class that seems absent
loses a little, and corrections are added if there are any.

Arrays are documents × classes unless a comment says otherwise. With strays there is one more column, the last.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse, special

from cltc_spark.classify.default import word_shares
from cltc_spark.classify.naive_bayes import one_hot, posteriors
from cltc_spark.classify.parameters import Parameters
from cltc_spark.maths.arrays import TINY, Floats, Integers, Matrix

_LEAST_PRIOR = 0.05  # of strays, and of the others, in their prior; so neither side can take everything by its size


class Round(NamedTuple):
    scores: Floats  # z
    word_scores: Floats  # the part of z that the input's words give
    word_factors: Floats  # for each class: what its word shares are multiplied by
    mass: Matrix  # words × classes


class Settled(NamedTuple):
    last: Round
    moved: list[float]  # in each round: the share of all probability that a whole step would move


def centred(scores: Floats) -> Floats:
    return np.asarray(scores - scores.mean(axis=1, keepdims=True))


def rms(scores: Floats) -> float:
    """The root mean square of the scores' distances from their document's mean."""
    return float(np.sqrt(np.square(centred(scores)).sum() / max(1, scores.size)))


def typical_size(sizes: Floats | Integers) -> float:
    """Σ size² / Σ size: the mean size of the class of a document that is drawn at random."""
    return float(sizes @ sizes / (sizes.sum() + TINY))


def relative_sizes(sizes: Floats | Integers) -> Floats:
    return np.asarray((sizes + 1) / (typical_size(sizes) + 1))


def presence(membership: Floats, first: Floats, parameters: Parameters) -> tuple[Floats, Floats]:
    """For each class: how far to believe that the input has it, from 0 to 1, and its margin.

    The margin is its members' mean first-stage score for it, less the highest such mean for another class. A class
    is in doubt if it is small and has no margin: it has then taken a subtopic of some other class.
    """
    sizes = membership.sum(axis=0)
    means = membership.T @ first / (sizes + 2)[:, None]  # the 2 keeps a class of one lucky document near zero
    margin = np.diag(means) - np.where(np.eye(len(sizes), dtype=bool), -np.inf, means).max(axis=1)
    size = np.log(relative_sizes(sizes))
    logit = parameters.presence_bias + parameters.presence_margin * margin + parameters.presence_size * size
    return special.expit(logit), margin


@dataclass(frozen=True)
class EM:
    documents: sparse.csr_array  # x: documents × words
    first: Floats  # s: the first stage's scores, scaled to an `rms` of about one. It has no column for strays
    transfer_weight: float  # α
    neighbours: sparse.csr_array  # A
    fixed: Integers  # the label that the user gave each document, or -1
    parameters: Parameters
    stray_scores: Floats | None = None  # for each document; None if every document must have a class
    corrections: Floats | None = None  # added to the scores: what the fixed documents say of those near them

    def settle(self, max_rounds: int) -> Settled:
        """Needs one round or more. Convergence is judged by the whole step, so damping cannot hide a cycle."""
        start = self._start()
        membership, previous_change, step_size = start, np.zeros_like(start), self.parameters.step_size
        moved: list[float] = []
        while True:
            last = self._round(membership, start, is_first=not moved)
            change = self._clamped(posteriors(last.scores)) - membership
            moved.append(float(np.abs(change).sum() / 2 / len(change)))
            if (moved[-1] < self.parameters.tolerance and len(moved) > 1) or len(moved) >= max_rounds:
                return Settled(last, moved)
            if np.vdot(previous_change, change) < 0:
                step_size *= self.parameters.step_decay
            membership, previous_change = membership + step_size * change, change

    def _start(self) -> Floats:
        """q⁰. Each class's scores are partly brought to one scale, so that a class with weak words can start too."""
        tuned = self.parameters
        scaled = self.first / (np.sqrt(np.square(self.first).mean(axis=0)) + TINY) ** tuned.start_scaling
        scaled /= rms(scaled) + TINY
        scores = tuned.start_sharpness * (scaled + tuned.start_neighbours * (self.neighbours @ scaled))
        if self.corrections is not None and self.stray_scores is None:
            scores += tuned.correction_start * self.corrections
        start = posteriors(scores)
        if self.stray_scores is not None:
            start = np.column_stack([start, np.ones(len(start), start.dtype)]) / 2
        return self._clamped(start)

    def _round(self, membership: Floats, start: Floats, *, is_first: bool) -> Round:
        """The M-step, and the scores of the E-step."""
        tuned, classes = self.parameters, self.first.shape[1]
        present, margin = presence(membership[:, :classes], self.first, tuned)
        # The starting probabilities are too flat to show a margin, so the first round doubts no class.
        present[np.isin(np.arange(classes), self.fixed) | is_first] = 1
        absence = tuned.absence_weight * (1 - present) * np.minimum(0, margin - tuned.least_margin)
        scores = self.transfer_weight * self.first + absence
        if self.stray_scores is not None:
            share = _LEAST_PRIOR + (1 - 2 * _LEAST_PRIOR) * membership[:, -1].mean()
            scores = np.column_stack([scores, self.stray_scores + tuned.stray_prior_weight * special.logit(share)])
            present = np.append(present, 1)

        teaching = self._teaching(membership, start)
        mass = word_shares.word_mass(self.documents, teaching)
        words = centred(word_shares.held_out_scores(self.documents, teaching, mass, tuned.smoothing))
        factors = (tuned.word_weight * present / max(rms(words), word_shares.NOISE)).astype(np.float32)
        words *= factors
        scores += words + tuned.neighbour_weight * self._neighbour_votes(membership)
        if self.corrections is not None:
            scores += self.corrections
        return Round(scores.astype(np.float32), words, factors, mass)

    def _teaching(self, membership: Floats, start: Floats) -> Matrix:
        """q × q⁰: a document teaches a class only as far as the first stage lets it belong there."""
        teaching, is_fixed = membership * start, self.fixed >= 0
        if not is_fixed.all():  # a fixed document teaches as much as an average one
            teaching[is_fixed] *= teaching[~is_fixed].sum(axis=1).mean()
        return word_shares.teaching_weights(teaching)

    def _neighbour_votes(self, membership: Floats) -> Floats:
        """v ∝ A q / (class size)^power, in rows with the sums of A's. Half a document keeps an empty class finite."""
        votes = self.neighbours @ (membership / (membership.sum(axis=0) + 0.5) ** self.parameters.neighbour_prior_power)
        return np.asarray(votes * (self.neighbours.sum(axis=1) / (votes.sum(axis=1) + TINY))[:, None])

    def _clamped(self, membership: Floats) -> Floats:
        is_fixed = self.fixed >= 0
        membership[is_fixed] = one_hot(self.fixed[is_fixed], membership.shape[1])
        return membership
