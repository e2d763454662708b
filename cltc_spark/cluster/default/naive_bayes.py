"""Multinomial naive Bayes over weighted rows, with a word distribution for each cluster in each language.

The latent space keeps only what many documents have in common. Here every word counts.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from cltc_spark.cluster.default.translation import WordTranslations
from cltc_spark.cluster.parameters import DefaultParameters
from cltc_spark.cluster.shared.sums import ClusterSums
from cltc_spark.maths.arrays import TINY, Floats, Integers, for_each_entry, group_sums, with_values
from cltc_spark.maths.rows import Rows


@dataclass(frozen=True)
class NaiveBayes:
    """P(w | c) = N[w, c] / Σ_v N[v, c], where v runs over the words of w's language.

    P(c | language) ∝ (size + 1) ^ `prior_power`.
    """

    smoothed_counts: Floats  # N: words × clusters
    sizes: Integers  # languages × clusters
    word_language: Integers
    word_votes: Floats | None = None  # words × clusters, from `Points`: added to ln P(w | c)
    prior_power: float = 1

    @classmethod
    def fit(
        cls,
        sums: ClusterSums,
        translations: WordTranslations,
        parameters: DefaultParameters,
        word_votes: Floats | None = None,
    ) -> Self:
        """N = M + `background_weight` × (M's mean over the clusters) + `additive_smoothing`.

        M = (S + `translation_weight` × S · P)ᵀ, for the word sums S and the translation probabilities P.
        """
        translated = sums.words @ translations.probabilities
        counts = sums.words.T + parameters.translation_weight * translated.T
        background = counts.mean(axis=1, keepdims=True)
        counts += parameters.background_weight * background + parameters.additive_smoothing
        counts = np.ascontiguousarray(counts)
        return cls(counts, sums.sizes, translations.word_language, word_votes, parameters.prior_power)

    def predict(self, rows: Rows) -> Integers:
        labels: Integers = self.scores(rows).argmax(axis=1)
        return labels

    def leave_one_out_scores(self, rows: Rows, labels: Integers) -> Floats:
        """The scores of rows that were fitted with `labels`, each without its own part of its cluster's counts.

        A document's rare words would otherwise hold it in its cluster. For the row x in cluster c, P(w | c) becomes
        (N[w, c] − x_w) / (Σ_v N[v, c] − Σ_v x_v). The priors and the smoothing are not refitted.
        """
        weighted, language = rows.counts, rows.language
        row_totals = weighted.sum(axis=1)
        own_counts = self.smoothed_counts[weighted.indices, for_each_entry(weighted, labels)]
        log_counts = np.log(np.maximum(own_counts - weighted.data, TINY))
        log_totals = np.log(np.maximum(self._totals[language, labels] - row_totals, TINY))
        log_likelihoods = with_values(weighted, weighted.data * log_counts).sum(axis=1) - row_totals * log_totals

        scores = self.scores(rows)
        scores[np.arange(len(rows)), labels] = log_likelihoods + self._class_log_prior[language, labels]
        return scores

    def cosines(self, weighted: sparse.csr_array) -> Floats:
        """documents × clusters: the cosine of each unit row with the cluster's N in the row's own language."""
        cosines: Floats = weighted @ self._unit_counts
        return cosines

    def scores(self, rows: Rows) -> Floats:
        """documents × clusters: Σ_w x_w ln P(w | c) + ln P(c | language), up to a constant for each document."""
        scores: Floats = rows.counts @ self.word_weights + self._class_log_prior[rows.language]
        return scores

    @cached_property
    def _totals(self) -> Floats:
        """languages × clusters: Σ_v N[v, c]."""
        return group_sums(self.smoothed_counts, self.word_language, len(self.sizes))

    @cached_property
    def _class_log_prior(self) -> Floats:
        """languages × clusters, not normalised. Each language has its own, as they may fill different clusters."""
        logs: Floats = self.prior_power * np.log(self.sizes + 1.0)
        return logs

    @cached_property
    def word_weights(self) -> Floats:
        """words × clusters: ln P(w | c), with the `word_votes`."""
        logs: Floats = np.log(self.smoothed_counts / self._totals[self.word_language])
        return logs if self.word_votes is None else logs + self.word_votes

    @cached_property
    def _unit_counts(self) -> Floats:
        """N, with each language's part of each column scaled to length one."""
        lengths = np.sqrt(group_sums(self.smoothed_counts**2, self.word_language, len(self.sizes)))
        return self.smoothed_counts / lengths[self.word_language]
