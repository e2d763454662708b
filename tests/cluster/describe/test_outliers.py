import numpy as np
import pytest
from cluster_matrices import rows_of, topical_counts
from scipy import sparse

from cltc_spark.cluster.default.naive_bayes import NaiveBayes
from cltc_spark.cluster.describe.leave_one_out import leave_one_out
from cltc_spark.cluster.describe.outliers import OutlierRule
from cltc_spark.cluster.paper.kmeans import NearestCentre
from cltc_spark.cluster.paper.space import VectorSpace
from cltc_spark.cluster.shared.sums import ClusterSums
from cltc_spark.maths.arrays import unit_rows


def predictors(rows, labels):
    sums = ClusterSums.of(rows, labels, 1, labels.max() + 1)
    bayes = NaiveBayes(sums.words.T + 1e-9, sums.sizes, np.zeros(sums.words.shape[1], int))
    return sums, {"bayes": bayes, "centres": NearestCentre(VectorSpace(), unit_rows(sums.words))}


@pytest.mark.parametrize("kind", ["bayes", "centres"])
def test_a_cosine_without_the_document_is_that_with_the_other_members(kind):
    counts, labels = topical_counts([6, 9])
    rows = rows_of(unit_rows(counts))
    sums, found = predictors(rows, labels)
    matrix = rows.counts.toarray()
    expected = (matrix * unit_rows(sums.words[labels] - matrix)).sum(axis=1)
    assert leave_one_out(rows, found[kind], sums.sizes).cosines[np.arange(15), labels] == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(3))
def test_off_topic_documents_are_marked_and_short_ones_are_not(seed):
    long, long_labels = topical_counts([100, 100, 0, 0], seed, length=120)
    short, short_labels = topical_counts([20, 20, 0, 0], seed, length=12)
    strays = topical_counts([0, 0, 1, 1], seed, length=120)[0].toarray()
    strays[:, -100:] = 0  # most of the common words
    rows = rows_of(unit_rows(sparse.vstack([long, short, sparse.csr_array(strays)], format="csr")))
    sums, found = predictors(rows, np.concatenate([long_labels, short_labels, [0, 1]]))
    rule = OutlierRule.fit(rows, leave_one_out(rows, found["bayes"], sums.sizes).cosines, 1)
    marks = rule.marks(rows, found["bayes"].cosines(rows.counts))
    assert marks.tolist() == [False] * 240 + [True] * 2


def test_a_small_language_has_no_outliers():
    counts, labels = topical_counts([5, 5, 1])
    rows = rows_of(unit_rows(counts))
    sums, found = predictors(rows, labels.clip(0, 1))
    assert OutlierRule.fit(rows, leave_one_out(rows, found["bayes"], sums.sizes).cosines, 1) == OutlierRule([None], [])
