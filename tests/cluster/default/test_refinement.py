from dataclasses import replace

import numpy as np
import pytest
from cluster_matrices import rows_of, topical_counts, word_translations
from scipy import sparse
from sklearn.naive_bayes import MultinomialNB

from cltc_spark.cluster.default.naive_bayes import NaiveBayes
from cltc_spark.cluster.default.points import Points
from cltc_spark.cluster.default.refinement import refine_on_sample
from cltc_spark.cluster.parameters import DefaultParameters
from cltc_spark.cluster.shared.sums import ClusterSums
from cltc_spark.maths.arrays import unit_rows

PARAMETERS = DefaultParameters()


def monolingual(rows):
    words = rows.counts.shape[1]
    return word_translations(sparse.csr_array((words, words)), [0] * words)


def fitted(rows, labels, parameters=PARAMETERS):
    return NaiveBayes.fit(ClusterSums.of(rows, labels, 1, labels.max() + 1), monolingual(rows), parameters)


def test_without_translations_and_background_it_is_multinomial_naive_bayes():
    counts, _ = topical_counts([30, 20, 10])
    rows, labels = rows_of(unit_rows(counts)), np.random.default_rng(0).integers(3, size=60)
    model = fitted(rows, labels, replace(PARAMETERS, background_weight=0, additive_smoothing=0.1))
    oracle = MultinomialNB(alpha=0.1, class_prior=(np.bincount(labels) + 1) / 63).fit(rows.counts, labels)
    unseen = rows_of(unit_rows(topical_counts([30, 20, 10], seed=1)[0]))
    assert model.predict(unseen).tolist() == oracle.predict(unseen.counts).tolist()


def test_rare_words_do_not_hold_a_document_in_the_wrong_cluster():
    counts, topics = topical_counts([15, 15])
    rows = rows_of(unit_rows(sparse.hstack([counts, sparse.kron(sparse.eye_array(30), np.ones((1, 60)))]).tocsr()))
    wrong, translations = np.append(1, topics[1:]), monolingual(rows)
    assert fitted(rows, wrong).predict(rows)[0] == 1
    refined = refine_on_sample(rows, wrong, translations, 100, PARAMETERS)
    assert NaiveBayes.fit(refined.sums, translations, PARAMETERS).predict(rows).tolist() == topics.tolist()


def test_refinement_dissolves_no_cluster():
    counts, _ = topical_counts([30])
    rows, cluster = rows_of(unit_rows(counts)), np.repeat([0, 1], [29, 1])
    assert refine_on_sample(rows, cluster, monolingual(rows), 100, PARAMETERS).sums.sizes.min() > 0


@pytest.mark.parametrize("small", [2, 5])
def test_a_cluster_does_not_shrink_to_almost_nothing(small):
    counts, _ = topical_counts([100, 1])  # left alone, the second cluster would keep only the last document
    rows, labels = rows_of(unit_rows(counts)), np.repeat([0, 1], [101 - small, small])
    points = Points.of(rows, rows.counts.toarray(), None, PARAMETERS)
    assert refine_on_sample(rows, labels, monolingual(rows), 100, PARAMETERS, points).sums.sizes.min() >= small


def test_documents_that_only_swap_clusters_do_not_keep_it_from_converging():
    counts, topics = topical_counts([10, 10])
    rows = rows_of(unit_rows(sparse.block_diag([counts, np.ones((2, 5))], format="csr")))  # two with their own words
    refined = refine_on_sample(rows, np.append(topics, [0, 1]), monolingual(rows), 100, PARAMETERS)
    assert refined.converged
    assert refined.moved == pytest.approx([2 / 22, 0])


def test_the_prior_is_a_power_of_the_size():
    model = NaiveBayes(np.ones((1, 2)), np.array([[3, 8]]), np.zeros(1, int), prior_power=0.5)
    assert np.exp(model.scores(rows_of([[1]]))[0]) == pytest.approx([2, 3])
