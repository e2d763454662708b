import numpy as np
import pytest
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist

from cltc_spark.subjects.find import largest_groups
from cltc_spark.subjects.grouping import REMAINDER, Residuals, join_clusters, without_misfits
from cltc_spark.subjects.parameters import SubjectParameters


@pytest.mark.parametrize("seed", range(5))
def test_similarities_are_means_over_the_other_members_of_the_dense_residuals(seed):
    random = np.random.default_rng(seed)
    rows, background, labels = random.random((12, 9)), random.random((2, 9)), np.arange(12) % 3
    unit = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    dense = unit - unit @ np.linalg.pinv(background) @ background
    expected = [
        [np.mean([dense[d] @ dense[j] for j in range(12) if labels[j] == cluster and j != d]) for cluster in range(3)]
        for d in range(12)
    ]
    assert Residuals.of(sparse.csr_array(rows), background).similarities(labels) == pytest.approx(np.array(expected))


@pytest.mark.parametrize("seed", range(10))
def test_clusters_are_joined_as_by_scipys_average_linkage_of_their_members(seed):
    random = np.random.default_rng(seed)
    centres, labels = random.normal(size=(8, 4)), np.repeat(np.arange(8), random.integers(1, 6, 8))
    joined = join_clusters(labels, centres[labels] @ centres.T, min_cosine=0.2)
    expected = fcluster(linkage(pdist(centres[labels], "cosine").clip(0), "average"), 0.8, "distance")
    assert np.array_equal(joined[:, None] == joined, expected[:, None] == expected)


def test_a_poor_member_and_an_incoherent_cluster_go_to_the_remainder():
    labels, fit = np.array([0, 0, 0, 1, 1]), np.array([0.3, 0.27, 0.03, 0.004, 0.004])
    kept = without_misfits(labels, np.column_stack([fit, fit]), SubjectParameters())
    assert kept.tolist() == [0, 0, REMAINDER, REMAINDER, REMAINDER]


def test_groups_are_ordered_by_results_and_scaled_to_each_languages_total():
    groups, language = np.array([0, 0, 1, 1, 2, REMAINDER]), np.array([0, 1, 0, 0, 1, 0])
    estimates = np.array([20.0, 5, 40, 40, 30, 100])  # the first language's add up to twice its total
    labels, sizes = largest_groups(groups, language, estimates, [100, 50], SubjectParameters(min_subject_texts=2))
    assert labels.tolist() == [1, 1, 0, 0, REMAINDER, REMAINDER]
    assert sizes.tolist() == [[40, 0], [10, 5]]


def test_only_the_twelve_largest_groups_are_subjects():
    groups = np.repeat(np.arange(14), np.arange(20, 34))
    labels, sizes = largest_groups(groups, 0 * groups, np.ones(len(groups)), [len(groups)], SubjectParameters())
    assert sizes[:, 0].tolist() == np.bincount(labels[labels >= 0]).tolist() == list(range(33, 21, -1))
