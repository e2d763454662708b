"""Clusters as word distributions in each language, which place documents as naive Bayes does.

The latent space keeps only what is common. Here every word counts, and each language is judged on its own words.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from cltc_spark.cluster.shared.sums import Tally
from cltc_spark.maths.arrays import TINY, Floats, Integers, for_each_entry, group_sums, with_values
from cltc_spark.maths.rows import Rows

_TRANSLATED = 0.5  # the weight of the other language's words in a cluster's profile
_BACKGROUND = 0.5  # the weight of the average cluster
_UNSEEN = 1e-6


@dataclass(frozen=True)
class Topics:
    profiles: Floats  # words × clusters: smoothed weights
    sizes: Integers  # languages × clusters
    word_language: Integers

    @classmethod
    def of(cls, tally: Tally, translations: sparse.csr_array, word_language: Integers) -> Self:
        profiles = tally.words.T + _TRANSLATED * (tally.words @ translations).T
        profiles += _BACKGROUND * profiles.mean(axis=1, keepdims=True) + _UNSEEN
        return cls(np.ascontiguousarray(profiles), tally.sizes, word_language)

    @cached_property
    def masses(self) -> Floats:
        return group_sums(self.profiles, self.word_language, len(self.sizes))

    @cached_property
    def log_priors(self) -> Floats:
        """By language, as the languages' topics may differ."""
        priors: Floats = np.log(self.sizes + 1.0)
        return priors

    @cached_property
    def _log_likelihoods(self) -> Floats:
        logs: Floats = np.log(self.profiles / self.masses[self.word_language])
        return logs

    @cached_property
    def _directions(self) -> Floats:
        lengths = np.sqrt(group_sums(self.profiles**2, self.word_language, len(self.sizes)))
        return self.profiles / lengths[self.word_language]

    def scores(self, weighted: sparse.csr_array, language: Integers) -> Floats:
        scores: Floats = weighted @ self._log_likelihoods + self.log_priors[language]
        return scores

    def place(self, rows: Rows) -> Integers:
        cluster: Integers = self.scores(rows.counts, rows.language).argmax(axis=1)
        return cluster

    def cosines(self, weighted: sparse.csr_array) -> Floats:
        """With each cluster's profile in the document's own language."""
        cosines: Floats = weighted @ self._directions
        return cosines

    def scores_without_self(self, rows: Rows, cluster: Integers) -> Floats:
        """Takes each document's words out of its own cluster, as its rare words would otherwise hold it there."""
        weighted, language = rows.counts, rows.language
        others = np.maximum(self.profiles[weighted.indices, for_each_entry(weighted, cluster)] - weighted.data, TINY)
        lengths = weighted.sum(axis=1)
        own = with_values(weighted, weighted.data * np.log(others)).sum(axis=1)
        own -= lengths * np.log(np.maximum(self.masses[language, cluster] - lengths, TINY))
        scores = self.scores(weighted, language)
        scores[np.arange(len(rows)), cluster] = own + self.log_priors[language, cluster]
        return scores
