"""The default method's arithmetic, against hand-worked cases and slow definitions."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

from cltc_spark.classify import affinity
from cltc_spark.classify.anchored_em import TOLERANCE, AnchoredEM, Scorer, Votes, count
from cltc_spark.classify.language_fit import stray_credence, typical_scores
from cltc_spark.maths.arrays import log_tf_idf


def random_counts(seed):
    counts = np.random.default_rng(seed).poisson(0.7, (12, 9)).astype(float)
    counts[:, 0] += 1
    return sparse.csr_array(counts)


def test_rarity_falls_with_document_frequency_and_stays_positive():
    documents = sparse.csr_array([[5.0, 1, 0], [1, 0, 0]])
    assert affinity.rarities(documents) == pytest.approx(np.log([3 / 2.5, 3 / 1.5, 3 / 0.5]))


def test_weighting_matches_scikit_learn():
    counts = random_counts(0)
    oracle = TfidfTransformer(sublinear_tf=True).fit(counts)
    assert log_tf_idf(counts, oracle.idf_).toarray() == pytest.approx(oracle.transform(counts).toarray())


def test_a_class_does_not_win_words_by_being_large():
    # Both classes are brought to a total of 20: the rows become (10, 0), (10, 10) and (0, 10).
    mass = np.array([[18.0, 0], [18, 2], [0, 2]])
    assert affinity.affinities(mass, smoothing=10) == pytest.approx(np.array([[0.25, -0.25], [0, 0], [-0.25, 0.25]]))


@pytest.mark.parametrize("seed", range(5))
def test_held_out_scores_equal_leaving_each_document_out(seed):
    rng, documents = np.random.default_rng(seed), random_counts(seed)
    membership = rng.dirichlet(np.ones(3), 12)
    mass = documents.T @ membership + rng.random((9, 3))
    factors = mass.sum() / 3 / mass.sum(axis=0)
    expected = []
    for row, own in zip(documents.toarray(), membership, strict=True):
        others = (mass - np.outer(row, own)) * factors + 0.6 / 3
        expected.append(row @ (others / others.sum(axis=1, keepdims=True) - 1 / 3))
    assert affinity.held_out_scores(documents, membership, mass, 0.6) == pytest.approx(np.array(expected))


def test_mass_crosses_the_lexicon_both_ways():
    lexicon = sparse.csr_array(([1.0, 3.0], ([2, 2], [0, 1])), shape=(4, 4))
    moved = affinity.translated(np.array([[2.0, 0], [0, 4], [1, 0], [5, 5]]), lexicon)
    assert moved == pytest.approx(np.array([[3, 0], [3**0.5, 4], [1 + 2 / 2, 12 / 2], [5, 5]]))


def test_a_telling_word_outweighs_several_faint_ones():
    weights = affinity.first_weights(np.array([[50.0, 0], [40, 60], [0, 30], [0, 0]]))
    assert weights[0, 0] > 10 * weights[1, 1] > 0
    assert not weights[3].any()


def test_typical_scores_all_but_ignore_weak_documents():
    scores = np.array([[3.0, -3], [1, -1], [0, 0], [-2, 2]])
    membership = np.array([[1.0, 0], [1, 0], [1, 0], [0, 1]])
    assert typical_scores(scores, membership) == pytest.approx([(9 + 1) / (3 + 1), 2])


@pytest.mark.parametrize(("score", "credence"), [(0.2, 1), (0.7, 0.5), (1.5, 0)])
def test_strays_that_score_like_a_class_are_not_believed(score, credence):
    scores = np.array([[2.0, -2], [score, -score]])
    fitting, guessed = np.array([[1.0, 0], [0, 0]]), np.array([[0, 0], [1.0, 0]])
    assert stray_credence(scores, fitting, guessed) == pytest.approx(credence)


def anchored(rows):
    """The first stage knows only words 0 and 1."""
    sample = sparse.csr_array(np.array(rows, float))
    weights = np.zeros((sample.shape[1], 2))
    weights[:2] = [[1, -1], [-1, 1]]
    start = np.exp(sample @ weights)
    run = AnchoredEM(sample, sample, Scorer(weights, np.zeros(2)), np.zeros_like(weights), Votes(2, 9, 1, 0.2))
    return run, run.settle(start / start.sum(axis=1, keepdims=True), 100)


def test_em_learns_words_that_the_first_stage_lacks():
    _, settled = anchored([[1, 0, 1, 0]] * 5 + [[0, 1, 0, 1]] * 5 + [[0, 0, 1, 0], [0, 0, 0, 1]])
    assert settled.membership[-2:] == pytest.approx(np.eye(2), abs=0.01)
    assert settled.moved[-1] < TOLERANCE < settled.moved[0]
    assert settled.reliability > 0.9


def test_documents_that_share_no_word_teach_nothing():
    run, settled = anchored([[1, 0, 1, 0], [0, 1, 0, 1]])
    model = run.maximise(count(run.sample, settled.membership), affinity.document_frequencies(run.sample))
    assert settled.reliability == pytest.approx(0, abs=1e-9)
    assert model.weights == pytest.approx(2 * run.anchor.weights)
