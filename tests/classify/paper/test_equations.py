"""Each of Wu and Lu's equations, against a hand-worked case or scikit-learn."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.naive_bayes import MultinomialNB

from cltc_spark.classify.labels import class_priors, one_hot
from cltc_spark.classify.linear import Linear
from cltc_spark.classify.paper import naive_bayes
from cltc_spark.classify.paper.refinement import refine
from cltc_spark.classify.paper.transfer import direct_transfer, em_transfer, smoothed
from cltc_spark.classify.parameters import PaperParameters
from cltc_spark.maths.rows import InMemory, Rows

SEEDS = st.integers(0, 2**32 - 1)


def rows_of(counts):
    size = len(counts)
    zeros = np.zeros(size, np.int32)
    return Rows(sparse.csr_array(counts, dtype=np.float32), zeros, zeros - 1, np.arange(size, dtype=np.uint64), zeros)


def random_counts(rng, documents=30, words=12):
    return rng.poisson(0.8, (documents, words)) + np.eye(words, dtype=int)[rng.integers(words, size=documents)]


def test_equation_1_shares_a_word_equally_among_its_translations():
    # bank -> 银行, 河岸; loan -> 贷款
    pairs = sparse.csr_array([[1, 1, 0], [0, 0, 1]])
    source = np.array([[0.4, 0.8], [0.6, 0.2]])
    assert direct_transfer(source, pairs) == pytest.approx(np.array([[0.2, 0.4], [0.2, 0.4], [0.6, 0.2]]))


def test_equation_1_renormalises_so_that_coverage_favours_no_class():
    pairs = sparse.csr_array([[1, 0, 0], [0, 1, 0], [0, 0, 0]])
    source = np.array([[0.3, 0.05], [0.6, 0.05], [0.1, 0.9]])
    assert direct_transfer(source, pairs) == pytest.approx(np.array([[1 / 3, 0.5], [2 / 3, 0.5], [0, 0]]))


def test_equations_2_and_4_for_one_round_by_hand():
    # bank -> 银行, 河岸; lender -> 银行. Equation 1 gives 0.75 and 0.25, and P(bank|银行) is 1/2.
    # Equation 2: P(银行|bank) = 0.375 / (0.375 + 0.25) = 0.6. Equation 4: 0.5 × 0.6 + 0.5 = 0.8.
    pairs = sparse.csr_array([[1, 1], [1, 0]])
    one_round = PaperParameters(translation_rounds=1)
    assert em_transfer(np.array([[0.5], [0.5]]), pairs, one_round).ravel() == pytest.approx([0.8, 0.2])


def test_bank_leans_to_the_translation_that_its_class_shares():
    pairs = sparse.csr_array([[1, 1], [1, 0], [0, 1]])  # bank, lender, shore -> 银行, 河岸
    finance_and_nature = np.array([[0.6, 0.6], [0.39, 0.01], [0.01, 0.39]])
    learnt, uniform = em_transfer(finance_and_nature, pairs), direct_transfer(finance_and_nature, pairs)
    assert learnt[0, 0] > uniform[0, 0] + 0.2
    assert learnt[1, 1] > uniform[1, 1] + 0.2


def test_equation_3_would_undo_equation_2():
    """Why the code leaves it out: with it, the printed equations return the translations that they were given."""
    counts, translations = np.array([3.0, 1.0]), np.array([[0.3, 0.7], [1.0, 0.0]])
    joint = counts[:, None] * translations
    by_equations_3_and_4 = joint / joint.sum(axis=0) * (joint.sum(axis=0) / counts.sum())
    assert by_equations_3_and_4 / by_equations_3_and_4.sum(axis=1, keepdims=True) == pytest.approx(translations)


def test_unshared_translations_do_not_move():
    pairs, source = sparse.csr_array([[1, 1, 0], [0, 0, 1]]), np.array([[0.4, 0.8], [0.6, 0.2]])
    assert em_transfer(source, pairs) == pytest.approx(direct_transfer(source, pairs))


def test_expected_counts_are_smoothed_over_the_translated_words():
    pairs, counts = sparse.csr_array([[1, 1, 0], [0, 0, 0]]), np.array([[8.0], [100.0]])
    assert smoothed(np.array([[1.0], [0], [0]]), counts, pairs).ravel() == pytest.approx([0.9, 0.1, 0])


def test_equation_5_survives_long_documents():
    assert naive_bayes.posteriors(np.array([[-1e6, -1e6 + np.log(3)]])) == pytest.approx(np.array([[0.25, 0.75]]))


def test_equations_6_and_7_by_hand():
    counts = naive_bayes.count(sparse.csr_array([[2, 0], [1, 3]]), np.array([[1, 0], [0.5, 0.5]]))
    assert naive_bayes.word_probabilities(counts.words) == pytest.approx(
        np.array([[3.5 / 6, 1.5 / 4], [2.5 / 6, 2.5 / 4]])
    )
    assert class_priors(counts.documents) == pytest.approx([2.5 / 4, 1.5 / 4])


@given(SEEDS)
def test_training_and_equations_5_and_8_match_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    counts, labels = random_counts(rng), np.arange(30) % 3
    counted = naive_bayes.count(sparse.csr_array(counts), one_hot(labels, 3))
    model = Linear(np.log(naive_bayes.word_probabilities(counted.words)), np.log(np.full((1, 3), 1 / 3)))
    expected = MultinomialNB().fit(counts, labels).predict_proba(counts)
    assert naive_bayes.posteriors(model.scores(rows_of(counts))) == pytest.approx(expected)


@given(SEEDS)
def test_em_matches_scikit_learn_with_weighted_copies(seed):
    rng = np.random.default_rng(seed)
    counts, first = random_counts(rng), Linear(np.log(rng.dirichlet(np.ones(12), 3).T), np.zeros((1, 3)))
    model, convergence = refine(InMemory(rows_of(counts)), first, 0, slice(0, 12), max_rounds=4)
    posteriors = np.eye(3)[(counts @ first.weights).argmax(axis=1)]
    for _ in range(convergence["rounds"]):
        oracle = MultinomialNB(class_prior=(1 + posteriors.sum(axis=0)) / 33)
        oracle.fit(np.tile(counts, (3, 1)), np.repeat([0, 1, 2], 30), sample_weight=posteriors.T.ravel())
        posteriors = oracle.predict_proba(counts)
    assert naive_bayes.posteriors(model.scores(rows_of(counts))) == pytest.approx(posteriors)


def test_em_learns_untranslated_words_and_says_how_it_ended():
    # Only words 0 and 1 have translations. The last two documents have neither.
    documents = InMemory(rows_of(np.array([[5, 0, 9, 0], [0, 5, 0, 9], [0, 0, 9, 0], [0, 0, 0, 9]])))
    first = Linear(np.log([[0.9, 0.1], [0.1, 0.9], [1, 1], [1, 1]]), np.zeros((1, 2)))
    model, convergence = refine(documents, first, 0, slice(0, 4), max_rounds=50)
    assert model.scores(documents.rows).argmax(axis=1).tolist() == [0, 1, 0, 1]
    assert convergence["converged"] and convergence["rounds"] < 10
    capped = refine(documents, first, 0, slice(0, 4), max_rounds=2)[1]
    assert (capped["converged"], capped["rounds"]) == (False, 2)
