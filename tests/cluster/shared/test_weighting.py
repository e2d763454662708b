import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

from cltc_spark.cluster.shared.weighting import Weighting, keep_top_words


def test_top_words_are_ranked_by_tf_idf_and_keep_their_counts():
    counts = sparse.csr_array(np.array([[9, 1, 3, 2], [0, 0, 0, 7]], np.float32))
    kept = keep_top_words(counts, np.array([0.1, 5, 0.7, 1]), 2)
    assert kept.toarray().tolist() == [[0, 1, 3, 0], [0, 0, 0, 7]]


def test_log_entropy_rows():
    weighting = Weighting(np.ones(3), entropy=np.array([1.5, 4, 1]), top_words=2)
    weighted = weighting.transform(sparse.csr_array(np.array([[3, 1, 1]], np.float32)))
    assert weighted.toarray()[0] == pytest.approx([3, 4, 0])  # lb 4 × 1.5 and lb 2 × 4


def test_tf_idf_rows_match_scikit_learn():
    counts = sparse.csr_array(np.random.default_rng(0).poisson(1, (20, 30)).astype(float))
    oracle = TfidfTransformer(sublinear_tf=True).fit(counts)
    assert np.allclose(Weighting(oracle.idf_).transform(counts).toarray(), oracle.transform(counts).toarray())
