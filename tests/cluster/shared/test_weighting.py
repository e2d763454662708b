import numpy as np
import pytest
from cluster_matrices import Blocks, rows_of
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

from cltc_spark.cluster.default.translation import fit_bridge
from cltc_spark.cluster.shared.weighting import Weighting, entropy_weights, top_words
from cltc_spark.cluster.svd.pairs import join_pairs


def test_entropy_weight_is_one_for_a_word_of_one_document_and_nearly_zero_for_a_word_of_all():
    rows = rows_of([[5, 1, 2, 3], [0, 1, 2, 1], [0, 1, 0, 0], [0, 1, 0, 0]])
    uneven = 1 + (0.75 * np.log2(0.75) + 0.25 * np.log2(0.25)) / 2
    assert entropy_weights(Blocks(rows, 3)) == pytest.approx([1, 0, 0.5, uneven], abs=1e-4)


def test_top_words_are_ranked_by_tf_idf_and_keep_their_counts():
    counts = sparse.csr_array(np.array([[9, 1, 3, 2], [0, 0, 0, 7]], np.float32))
    kept = top_words(counts, np.array([0.1, 5, 0.7, 1]), 2)
    assert kept.toarray().tolist() == [[0, 1, 3, 0], [0, 0, 0, 7]]


def test_log_entropy_rows():
    weighting = Weighting(np.ones(3), entropy=np.array([1.5, 4, 1]), top_words=2)
    weighted = weighting(sparse.csr_array(np.array([[3, 1, 1]], np.float32)))
    assert weighted.toarray()[0] == pytest.approx([3, 4, 0])  # lb 4 × 1.5 and lb 2 × 4


def test_tf_idf_rows_match_scikit_learn():
    counts = sparse.csr_array(np.random.default_rng(0).poisson(1, (20, 30)).astype(float))
    oracle = TfidfTransformer(sublinear_tf=True).fit(counts)
    assert np.allclose(Weighting(oracle.idf_)(counts).toarray(), oracle.transform(counts).toarray())


def test_a_translation_is_in_the_other_language_and_on_average_as_long_as_its_original():
    links = sparse.csr_array(np.array([[0, 0, 1, 1], [0, 0, 0, 3], [1, 0, 0, 0], [1, 3, 0, 0]], float))
    weighted = sparse.csr_array(np.array([[1, 0, 0, 0], [0.6, 0.8, 0, 0], [0, 0, 0.8, 0.6]]))
    translated = (weighted @ fit_bridge(links, weighted, np.array([0, 0, 1]), np.array([0, 0, 1, 1]))).toarray()
    assert not translated[:2, :2].any() and not translated[2, 2:].any()
    assert [(translated[:2] ** 2).sum() / 2, (translated[2] ** 2).sum()] == pytest.approx([1, 1])


def test_the_bridge_prefers_the_translation_that_the_corpus_uses():
    links = sparse.csr_array(np.array([[0, 1, 1], [1, 0, 0], [1, 0, 0]], float))
    weighted = sparse.csr_array(np.array([[1, 0, 0], [0, 0.99, 0.11]]))
    bridge = fit_bridge(links, weighted, np.array([0, 1]), np.array([0, 1, 1])).toarray()
    assert bridge[0, 1] / bridge[0, 2] == pytest.approx(3, rel=1e-3)  # the square root of nine times the use


def test_a_pair_becomes_one_row_and_single_texts_stay():
    rows = rows_of([[1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 1, 0]], language=[0, 0, 1, 0], pair=[7, 0, 7, 9])
    assert np.allclose(join_pairs(rows).counts.toarray(), [[0, 1, 0], [1, 0, 1], [0, 1, 0]])
