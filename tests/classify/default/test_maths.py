"""The default method's arithmetic, against hand-worked cases, slow definitions and scikit-learn."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.kernel_ridge import KernelRidge

from cltc_spark.classify.default import em, neighbours, residuals, review, strays, word_vote
from cltc_spark.classify.default.calibration import Calibration
from cltc_spark.classify.default.feature_space import DesignMatrix, FeatureSpace
from cltc_spark.classify.parameters import DefaultParameters
from cltc_spark.maths.arrays import log_tf_idf, unit_rows
from cltc_spark.maths.neighbours import neighbour_graph

TUNED = DefaultParameters()


def random_counts(seed, shape=(12, 9)):
    counts = np.random.default_rng(seed).poisson(0.7, shape).astype(np.float32)
    counts[:, 0] += 1
    return sparse.csr_array(counts)


def random_space(seed):
    background = np.linalg.qr(np.random.default_rng(seed).random((7, 2)))[0].astype(np.float32)
    space = FeatureSpace(random_counts(seed + 1, (9, 7)), background)
    return space, space.words.toarray() @ (np.eye(7) - background @ background.T)


def test_weighting_matches_scikit_learn():
    counts = random_counts(0)
    oracle = TfidfTransformer(sublinear_tf=True).fit(counts)
    assert log_tf_idf(counts, oracle.idf_).toarray() == pytest.approx(oracle.transform(counts).toarray())


@pytest.mark.parametrize("seed", range(3))
def test_the_design_is_the_documents_features_without_the_background(seed):
    (space, words), counts = random_space(seed), random_counts(seed)
    expected = unit_rows(np.where(counts.toarray() > 0, 1 + np.log(np.maximum(counts.toarray(), 1)), 0) @ words)
    design = DesignMatrix(space, space.unit_documents(counts))
    assert design.matmat(np.eye(7)) == pytest.approx(expected, abs=1e-4)
    assert design.rmatmat(np.eye(12)) == pytest.approx(expected.T, abs=1e-4)


def test_a_class_does_not_win_words_by_being_large():
    counts = np.array([[18.0, 0], [18, 2], [0, 2]])  # the totals are 36 and 4, with a mean of 20
    first, second = 18 * 20 / 36.4, 2 * 20 / 4.4
    expected = [[first / (first + 10), 0], [first / (first + second + 10), second / (first + second + 10)]]
    assert word_vote.class_shares(counts, replace(TUNED, word_smoothing=10))[:2] == pytest.approx(np.array(expected))


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_the_words_votes_equal_leaving_each_document_out(seed, form):
    documents, weights = random_counts(seed), np.random.default_rng(seed).dirichlet(np.full(3, 30), 12)
    counts = documents.T @ weights
    factors = counts.sum() / 3 / (counts.sum(axis=0) + 0.02 * counts.sum() / 3)
    expected = []
    for row, own in zip(documents.toarray(), weights, strict=True):
        others = (counts - np.outer(row, own)) * factors
        expected.append(row @ (others / (others.sum(axis=1, keepdims=True) + 0.6)))
    found = word_vote.leave_one_out_votes(documents, form(weights), form(counts), replace(TUNED, word_smoothing=0.6))
    assert found == pytest.approx(np.array(expected), rel=1e-4)


def test_lsa_vectors_match_a_full_svd():
    documents, features = unit_rows(random_counts(0)), sparse.csr_array((9, 1), dtype=np.float32)
    left, values, _ = np.linalg.svd(documents.toarray(), full_matrices=False)
    expected = unit_rows(left[:, 1:5] * values[1:5])
    found = neighbours.lsa_vectors(documents, features, replace(TUNED, lsa_dimensions=5))
    assert found @ found.T == pytest.approx(expected @ expected.T, abs=1e-3)


def test_neighbours_are_mutual_and_a_document_like_no_other_gets_no_vote():
    vectors = np.array([[1, 0], [0.8, 0.6], [0, 1], [-0.1, 0]], np.float32)
    graph = neighbour_graph(vectors, 1).toarray()
    # 0 and 1 choose each other, 2 chooses 1, and nothing is like 3.
    assert graph == pytest.approx(np.array([[0, 1, 0, 0], [1.6 / 2.2, 0, 0.6 / 2.2, 0], [0, 1, 0, 0], [0, 0, 0, 0]]))


def test_a_small_class_seems_absent_unless_the_first_stage_backs_it():
    posteriors = np.repeat(np.eye(3), [98, 18, 18], axis=0)
    first = np.repeat([[2.0, 0, 0], [0, 3, 0], [2, 0, 1]], [98, 18, 18], axis=0)
    present, margin = em.presence(posteriors, first, TUNED)
    assert margin == pytest.approx([2 * 98 / 100, 3 * 18 / 20, -18 / 20])
    assert present[0] > 0.99 and present[1] > 0.9 and present[2] < 0.1


def swapping_pair():
    """Two documents that are each other's only neighbour, and that the first stage puts in different classes."""
    graph, first = sparse.csr_array(np.array([[0, 1], [1, 0]], np.float32)), np.array([[1, -1], [-1, 1]], np.float32)
    return em.EM(sparse.eye_array(2, dtype=np.float32, format="csr"), first, 0, graph, np.full(2, -1), TUNED)


def test_a_cycle_that_damping_hides_is_not_called_converged():
    # The step soon falls below the tolerance, while the two documents still want to swap classes.
    result = replace(swapping_pair(), parameters=replace(TUNED, step_decay=1e-3)).run(20)
    assert len(result.moved) == 20 and result.moved[-1] > 0.5


def test_damping_ends_a_cycle():
    result = swapping_pair().run(100)
    assert result.moved[-1] < TUNED.tolerance < result.moved[1]


def test_neighbourhood_cosines_match_their_definition():
    (space, words), documents = random_space(0), random_counts(3)
    graph = neighbour_graph(unit_rows(np.random.default_rng(0).random((12, 3), np.float32)), 2)
    directions = unit_rows(np.random.default_rng(1).standard_normal((2, 7))).T
    expected = unit_rows(np.linalg.matrix_power(graph.toarray(), 3) @ documents @ words) @ directions
    found = strays.neighbourhood_cosines(DesignMatrix(space, documents), documents @ words @ directions, graph, TUNED)
    assert found == pytest.approx(expected, rel=0.2)


def test_a_middling_document_is_a_stray_only_among_clear_strays():
    def score(others):
        return strays.stray_scores(np.array([[0.1, 0], *[[others, 0]] * 99]), 0, TUNED)[0]

    assert score(others=0.2) < 1 and score(others=0.02) > 5


def test_residuals_match_kernel_ridge_regression():
    rng = np.random.default_rng(0)
    vectors, probabilities = unit_rows(rng.random((9, 4))), rng.dirichlet(np.ones(3), 9)
    reviewed = np.array([2, -1, 0, -1, -1, 1, -1, -1, 0])
    rows = reviewed >= 0
    oracle = KernelRidge(alpha=TUNED.residual_penalty, kernel="poly", degree=2, gamma=1, coef0=0)
    expected = oracle.fit(vectors[rows], np.eye(3)[reviewed[rows]] - probabilities[rows]).predict(vectors)
    assert residuals.predicted_residuals(vectors, probabilities, reviewed, TUNED) == pytest.approx(expected, abs=1e-5)


def test_the_review_takes_one_document_from_each_doubtful_group_first():
    vectors = np.repeat(np.eye(4, dtype=np.float32), [5, 3, 5, 5], axis=0)
    probabilities = np.repeat([[0.6, 0.4], [0.6, 0.4], [0.99, 0.01], [0.6, 0.4]], [5, 3, 5, 5], axis=0)
    reviewed = np.where(np.arange(18) == 17, 0, -1)  # which covers the last group
    places, _ = review.most_informative(vectors, probabilities, reviewed, TUNED)
    assert places[:3].tolist() == [0, 5, 8]
    assert sorted(places) == list(range(17))


def test_probabilities_by_hand():
    calibration = Calibration(2, np.array([[0.1, 1, 0.5]]))
    odds = np.array([1, 1 / 4, 0.5 / 9])  # the gaps are 0, 2 and 4, and the best class's weight is not used
    assert calibration.probabilities(np.array([[5.0, 3, 1]]), np.zeros(1, int))[0] == pytest.approx(odds / odds.sum())
