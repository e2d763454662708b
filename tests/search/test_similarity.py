import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics.pairwise import cosine_similarity

from cltc_spark.search.similarity import Counts, LanguageView, Similarity
from cltc_spark.search.terms import Terms

# The terms: bank, shore | 银行, 岸, 某某 | Ufer
LANGUAGE = np.array([0, 0, 1, 1, 1, 2])
_ONE_WAY = sparse.csr_array(([1, 0.5, 0.5, 1], ([2, 3, 3, 5], [0, 0, 1, 1])), shape=(6, 6))
LINKS = (_ONE_WAY + _ONE_WAY.T).tocsr()


def test_a_term_stays_or_is_translated_directly_or_through_a_third_language():
    df = np.array([1, 1, 9, 4, 1, 1]) - 0.01
    translation = LanguageView.of(LINKS, LANGUAGE == 1, df, 20).translation.toarray()
    expected = np.zeros((6, 6))
    expected[0, 2:4] = 0.75, 0.25  # 1 × √9 against 0.5 × √4
    expected[[1, 2, 3, 4, 5], [3, 2, 3, 4, 3]] = 1
    assert translation == pytest.approx(expected)
    assert LanguageView.of(LINKS, LANGUAGE == 0, df, 20).translation[4, 4] == 1


def test_within_a_language_the_similarity_is_the_tf_idf_cosine():
    counts = np.random.default_rng(0).poisson(0.7, (30, 12))
    df = (counts > 0).sum(axis=0)
    terms = Terms(None, np.zeros(12, int), sparse.csr_array((12, 12)))
    texts = Counts(sparse.csr_array(counts), 0)
    expected = cosine_similarity(np.log(1 + counts) * np.log(31 / (df + 0.5)))
    assert Similarity(terms, df, 30).between(texts, texts) == pytest.approx(expected)


def test_across_languages_it_is_symmetric_and_one_for_an_exact_translation():
    similarity = Similarity(Terms(None, LANGUAGE, LINKS), np.array([3, 2, 4, 1, 1, 1]), 10)
    english = Counts(sparse.csr_array([[0, 2, 0, 0, 0, 0], [1, 0, 0, 0, 0, 0], [3, 1, 0, 0, 0, 0]]), 0)
    german = Counts(sparse.csr_array([[0, 0, 0, 0, 0, 1]]), 2)
    found = similarity.between(english, german)
    assert found == pytest.approx(similarity.between(german, english).T)
    assert found[0, 0] == pytest.approx(1) and found[1, 0] < found[2, 0] < 1
