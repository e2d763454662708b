"""EM on one language's sample. A round computes the scores z, and moves the posteriors q towards softmax(z):

    z[d,c] = α s[d,c] + β v[d,c] + γ presence[c] g[d,c] + δ (1 - presence[c]) min(0, margin[c] - `min_margin`)

s is the first stage's score, v the neighbours' vote and g the words' vote. The rounds alternate as EM's do, but they
maximise no likelihood, so the steps are damped.

Arrays are documents × classes unless a comment says otherwise. With strays there is one more column, the last.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse, special

from cltc_spark.classify.default import word_vote
from cltc_spark.classify.default.statistics import centred, relative_sizes, rms
from cltc_spark.classify.labels import one_hot
from cltc_spark.classify.parameters import DefaultParameters
from cltc_spark.maths.arrays import TINY, Floats, Integers, Matrix

_MIN_RMS = 1e-4  # a vote with less is rounding noise, and must not be scaled up


class Round(NamedTuple):
    scores: Floats  # z
    word_scores: Floats  # the term γ presence g of z
    word_factors: Floats  # for each class: γ presence / the RMS of the unscaled g
    word_counts: Matrix  # m, words × classes


class EMResult(NamedTuple):
    last_round: Round
    moved: list[float]  # in each round: the share of all probability that an undamped step would move


def presence(posteriors: Floats, first_scores: Floats, parameters: DefaultParameters) -> tuple[Floats, Floats]:
    """For each class: the belief that the input has it, from 0 to 1, and its margin.

        mean[c,k] = Σ_d q[d,c] s[d,k] / (n[c] + `margin_pseudo_count`)
        margin[c] = mean[c,c] - max_{k≠c} mean[c,k]
        presence[c] = expit(bias + a × margin[c] + b × log(relative size of c))

    It is low for a class that is small and has no margin. Such a class has taken a subtopic of some other class.
    """
    sizes = posteriors.sum(axis=0)
    means = posteriors.T @ first_scores / (sizes + parameters.margin_pseudo_count)[:, None]
    best_other = np.where(np.eye(len(sizes), dtype=bool), -np.inf, means).max(axis=1)
    margin = np.diag(means) - best_other
    log_odds = (
        parameters.presence_bias
        + parameters.presence_margin_weight * margin
        + parameters.presence_size_weight * np.log(relative_sizes(sizes))
    )
    return special.expit(log_odds), margin


@dataclass(frozen=True)
class EM:
    documents: sparse.csr_array  # x: documents × words
    first_scores: Floats  # s, with an `rms` of about one. It has no column for strays
    alpha: float
    neighbours: sparse.csr_array  # A: documents × documents
    fixed_labels: Integers  # the label that the user gave each document, or -1
    parameters: DefaultParameters
    stray_scores: Floats | None = None  # for each document, in place of α s; None if every document must have a class
    offsets: Floats | None = None  # added to z: what the fixed documents say about similar ones

    def run(self, max_rounds: int) -> EMResult:
        """q ← q + step size × (softmax(z) - q), for one round or more.

        The step size falls whenever an update reverses the last, as similar documents can swap classes for ever.
        Convergence is judged by the undamped update, so that a small step cannot hide such a cycle.
        """
        initial = self._initial_posteriors()
        posteriors, previous_update, step_size = initial, np.zeros_like(initial), self.parameters.step_size
        moved: list[float] = []
        while True:
            is_first = not moved
            current = self._round(posteriors, initial, is_first=is_first)
            update = self._clamped(special.softmax(current.scores, axis=1)) - posteriors
            moved.append(float(np.abs(update).sum() / 2 / len(update)))
            has_converged = moved[-1] < self.parameters.tolerance and not is_first
            if has_converged or len(moved) >= max_rounds:
                return EMResult(current, moved)
            if np.vdot(previous_update, update) < 0:
                step_size *= self.parameters.step_decay
            posteriors, previous_update = posteriors + step_size * update, update

    def _initial_posteriors(self) -> Floats:
        """q⁰ = softmax(sharpness × (s' + weight × A s')). Strays, if there are any, start with half of each document.

        s' is s with the classes partly brought to one scale, so that a class with weak words can start too.
        """
        parameters = self.parameters
        class_rms = np.sqrt(np.square(self.first_scores).mean(axis=0))
        scaled = self.first_scores / (class_rms + TINY) ** parameters.initial_scaling_power
        scaled /= rms(scaled) + TINY
        smoothed = scaled + parameters.initial_neighbour_weight * (self.neighbours @ scaled)
        scores = parameters.initial_sharpness * smoothed
        if self.offsets is not None and self.stray_scores is None:
            scores += parameters.residual_initial_weight * self.offsets
        initial = special.softmax(scores, axis=1)
        if self.stray_scores is not None:
            initial = np.column_stack([initial, np.ones(len(initial), initial.dtype)]) / 2
        return self._clamped(initial)

    def _round(self, posteriors: Floats, initial: Floats, *, is_first: bool) -> Round:
        """The M-step, and the scores z of the E-step."""
        parameters, classes = self.parameters, self.first_scores.shape[1]
        present, margin = presence(posteriors[:, :classes], self.first_scores, parameters)
        # q⁰ is too flat to show a margin, so every class counts as present in the first round.
        present[np.isin(np.arange(classes), self.fixed_labels) | is_first] = 1
        absence_penalty = parameters.absence_weight * (1 - present) * np.minimum(0, margin - parameters.min_margin)
        scores = self.alpha * self.first_scores + absence_penalty
        if self.stray_scores is not None:
            scores = np.column_stack([scores, self.stray_scores + self._stray_prior_score(posteriors)])
            present = np.append(present, 1)

        document_weights = self._document_weights(posteriors, initial)
        word_counts = word_vote.class_word_counts(self.documents, document_weights)
        word_scores = centred(word_vote.leave_one_out_votes(self.documents, document_weights, word_counts, parameters))
        word_factors = (parameters.word_weight * present / max(rms(word_scores), _MIN_RMS)).astype(np.float32)
        word_scores *= word_factors

        scores += word_scores + parameters.neighbour_weight * self._neighbour_votes(posteriors)
        if self.offsets is not None:
            scores += self.offsets
        return Round(scores.astype(np.float32), word_scores, word_factors, word_counts)

    def _stray_prior_score(self, posteriors: Floats) -> Floats:
        """`stray_prior_weight` × logit(prior), where the prior is the strays' mean q, kept away from 0 and 1."""
        floor = self.parameters.min_stray_prior
        prior = floor + (1 - 2 * floor) * posteriors[:, -1].mean()
        return np.asarray(self.parameters.stray_prior_weight * special.logit(prior))

    def _document_weights(self, posteriors: Floats, initial: Floats) -> Matrix:
        """u = q × q⁰: a document's words count for a class only as far as the first stage allows that class."""
        weights, is_fixed = posteriors * initial, self.fixed_labels >= 0
        if not is_fixed.all():  # a fixed document counts as much as an average one
            weights[is_fixed] *= weights[~is_fixed].sum(axis=1).mean()
        return word_vote.sparse_if_wide(weights, self.parameters)

    def _neighbour_votes(self, posteriors: Floats) -> Floats:
        """v[d,c] ∝ Σ_j A[d,j] q[j,c] / n[c]^power, as in label propagation. Each row has the sum of its row of A."""
        sizes = posteriors.sum(axis=0) + self.parameters.neighbour_pseudo_count
        votes = self.neighbours @ (posteriors / sizes**self.parameters.neighbour_prior_power)
        row_factors = self.neighbours.sum(axis=1) / (votes.sum(axis=1) + TINY)
        return np.asarray(votes * row_factors[:, None])

    def _clamped(self, posteriors: Floats) -> Floats:
        """Sets the rows of the fixed documents to their labels, in place."""
        is_fixed = self.fixed_labels >= 0
        posteriors[is_fixed] = one_hot(self.fixed_labels[is_fixed], posteriors.shape[1])
        return posteriors
