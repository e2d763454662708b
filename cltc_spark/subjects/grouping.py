"""From a sample's documents to their subjects: cut it into many clusters, and join those that are alike.

The stability that `cltc cluster` uses to choose a number of clusters can never choose one. Joining can.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import linalg, sparse

from cltc_spark.bridge.lexicon.translation import Translation
from cltc_spark.cluster.default.naive_bayes import NaiveBayes
from cltc_spark.cluster.default.points import Points
from cltc_spark.cluster.default.refinement import refine_on_sample
from cltc_spark.cluster.default.translation import WordTranslations
from cltc_spark.cluster.shared.consensus import consensus
from cltc_spark.cluster.svd.subspace import sample_subspace
from cltc_spark.maths.arrays import TINY, Floats, Integers, group_sums, row_lengths, unit_rows
from cltc_spark.maths.rows import Rows
from cltc_spark.subjects.parameters import SubjectParameters
from cltc_spark.subjects.translation_matrix import fit_translation_matrix

REMAINDER = -1


@dataclass(frozen=True)
class Residuals:
    """R = X − X Q Qᵀ: the unit rows X, less their part in the span Q of the background rows. R is never formed."""

    rows: sparse.csr_array  # X, documents × words
    common: Floats  # X Q, documents × languages

    @classmethod
    def of(cls, rows: sparse.csr_array, background: Floats) -> Self:
        """`background` is languages × words."""
        rows = unit_rows(rows)
        return cls(rows, rows @ linalg.orth(background.T))

    def similarities(self, labels: Integers) -> Floats:
        """Documents × clusters: the mean of R[d] · R[j] over the cluster's members j other than d itself."""
        sizes = np.bincount(labels)
        is_member = labels[:, None] == np.arange(len(sizes))
        products = self.rows @ group_sums(self.rows, labels, len(sizes)).T
        products -= self.common @ group_sums(self.common, labels, len(sizes)).T
        own = row_lengths(self.rows) ** 2 - row_lengths(self.common) ** 2
        return np.asarray((products - is_member * own[:, None]) / np.maximum(sizes - is_member, 1))


def group(
    sample: Rows, background: Floats, translation: Translation, embeddings: Floats | None, parameters: SubjectParameters
) -> Integers:
    """Each weighted row's subject, or `REMAINDER`. `background` is `Background.row`."""
    vocabulary, word_map = translation.vocabulary, sparse.eye_array(len(background), format="csr")
    if np.bincount(sample.language).max() <= (1 - parameters.min_translated_share) * len(sample):
        translations, min_cosine = WordTranslations.of(translation), parameters.translated_join_cosine
        word_map += fit_translation_matrix(sample, translations, parameters)
    else:  # within one language, translations only blur the subjects
        no_links = sparse.csr_array(word_map.shape)
        translations = WordTranslations(no_links, vocabulary.language, len(vocabulary.languages))
        min_cosine = parameters.join_cosine

    latent = sample.counts @ (word_map @ sample_subspace(sample, word_map, parameters.dimensions, parameters))
    points = None if embeddings is None else Points.of(sample, latent, embeddings, parameters)
    clusters = int(np.clip(len(sample) // parameters.min_cluster_size, 1, parameters.clusters))
    if points:
        latent = points.smoothed(points.latent(), clusters)
    labels = consensus(latent, sample.language, clusters, parameters.starts, parameters).labels

    by_language = background * (vocabulary.language == np.unique(sample.language)[:, None])
    residuals = Residuals.of(sample.counts @ word_map, by_language @ word_map)
    labels = join_clusters(labels, residuals.similarities(labels), min_cosine)

    refined = refine_on_sample(sample, labels, translations, parameters.sample_rounds, parameters, points)
    labels = NaiveBayes.fit(refined.sums, translations, parameters, refined.word_votes).predict(sample)
    return without_misfits(labels, residuals.similarities(labels), parameters)


def join_clusters(labels: Integers, similarities: Floats, min_cosine: float) -> Integers:
    """Average linkage: joins the two most alike groups of clusters, while their mean cosine reaches `min_cosine`.

    The cosine of two clusters is M[a,b] / √(M[a,a] M[b,b]), where M is the mean similarity between their members. As
    no document is compared with itself, it does not fall with the clusters' sizes, as that of their centres would.
    """
    sizes = np.bincount(labels)
    means = group_sums(similarities, labels, len(sizes)) / sizes[:, None]
    lengths = np.sqrt(np.maximum(means.diagonal(), TINY))
    cosines, groups = means / np.outer(lengths, lengths), np.arange(len(sizes))
    while True:
        weights = np.eye(groups.max() + 1)[groups] * sizes[:, None]  # clusters × groups
        weights /= weights.sum(axis=0)
        between = weights.T @ cosines @ weights
        np.fill_diagonal(between, -np.inf)
        first, second = np.unravel_index(between.argmax(), between.shape)
        if between[first, second] < min_cosine:
            return groups[labels]
        groups = np.unique(np.where(groups == second, first, groups), return_inverse=True)[1]


def without_misfits(labels: Integers, similarities: Floats, parameters: SubjectParameters) -> Integers:
    """Moves to the remainder the clusters of low coherence, and the members that fit far worse than the others.

    A document's *fit* is its similarity to its own cluster, and a cluster's *coherence* is its members' mean fit.
    """
    fit = similarities[np.arange(len(labels)), labels]
    coherence = np.bincount(labels, fit) / np.maximum(np.bincount(labels), 1)
    fits = (fit >= parameters.min_fit * coherence[labels]) & (coherence[labels] > parameters.min_coherence)
    return np.where(fits, labels, REMAINDER)
