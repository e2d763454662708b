"""Broad topics, twins and one-sided topics, on a corpus whose languages translate word by word."""

import numpy as np
import pyarrow as pa
import pytest
from cluster_matrices import rows_of, topical_counts
from scipy import sparse
from sklearn.metrics import adjusted_rand_score, pairwise_distances, silhouette_score

from cltc_spark.cluster.default.translation import WordTranslations
from cltc_spark.cluster.describe.coverage import Coverage, topic_coverage, topic_firmness
from cltc_spark.cluster.describe.hierarchy import broad_groups, silhouette
from cltc_spark.cluster.describe.profiles import topic_profiles
from cltc_spark.cluster.shared.sums import ClusterSums
from cltc_spark.maths.arrays import unit_rows
from cltc_spark.text.vocabulary import Vocabulary

SUBJECTS, LANGUAGES = 5, ("de", "en", "zh")


def described(cells, is_linked=True):
    """`cells` are (cluster, language, subject, documents). Returns the broad groups and the coverage."""
    blocks, labels, language = [], [], []
    for seed, (cluster, code, subject, size) in enumerate(cells):
        counts, _ = topical_counts(size * (np.arange(SUBJECTS) == subject), seed)
        blocks.append(sparse.hstack([counts * (code == other) for other in LANGUAGES]))
        labels += [cluster] * size
        language += [LANGUAGES.index(code)] * size
    matrix = sparse.csr_array(sparse.vstack(blocks).toarray())
    rows, words = rows_of(unit_rows(matrix), language), matrix.shape[1] // 3
    vocabulary = Vocabulary(LANGUAGES, pa.table({"lang": np.repeat(LANGUAGES, words)}))
    links = sparse.csr_array(np.kron((1 - np.eye(3)) * is_linked, np.eye(words)))
    translations = WordTranslations(links, vocabulary.language, 3, (1, 2))
    sums = ClusterSums.of(rows, np.array(labels), 3, max(labels) + 1)
    profiles = topic_profiles(sums, vocabulary, translations)
    centres = np.hstack([unit_rows(part) for part in np.hsplit(sums.words, 3)])
    firmness = topic_firmness(rows.counts @ centres.T, np.array(labels), rows.language, 3)
    return broad_groups(profiles, sums.sizes), topic_coverage(sums, profiles, firmness, vocabulary, translations)


def shared(cluster, subject, *languages):
    return [(cluster, language, subject, 30) for language in languages or ("en", "zh")]


SPLIT = [*shared(0, 0), *shared(1, 1), (2, "en", 2, 30), (3, "zh", 2, 30), (4, "zh", 3, 30), (4, "en", 0, 2)]


def test_twins_are_linked_and_grouped_and_a_subject_of_one_language_is_one_sided():
    groups, coverage = described(SPLIT)
    assert adjusted_rand_score(groups, [0, 1, 2, 2, 3]) == 1
    assert coverage == [Coverage(), Coverage(), Coverage([3]), Coverage([2]), Coverage([], ["en"], "zh")]


def test_distinct_topics_are_not_grouped():
    groups, _ = described([cell for subject in range(4) for cell in shared(subject, subject)])
    assert len(set(groups)) == 4


def test_a_language_with_one_subject_still_finds_its_twin():
    _, coverage = described([(0, "en", 0, 60), (1, "zh", 0, 30), (2, "zh", 1, 30)])
    assert coverage == [Coverage([1]), Coverage([0]), Coverage([], ["en"], "zh")]


def test_a_subject_that_is_rare_in_a_language_is_not_missing_from_it():
    _, coverage = described([(0, "en", 0, 100), (0, "zh", 0, 10), (1, "en", 1, 10), (1, "zh", 1, 100)])
    assert coverage == [Coverage(mostly_in="en"), Coverage(mostly_in="zh")]


def test_firmness_is_relative_to_the_language():
    cosines = np.array([[0.9, 0.1, 0.8], [0.9, 0.1, 0], [0.4, 0.5, 0], [0.1, 0.9, 0], [0.5, 0.4, 0]] * 4)
    # the last topic has no document, so it makes none doubtful
    found = topic_firmness(cosines, cosines.argmax(axis=1), np.array([0, 0, 0, 0, 1] * 4), 2)
    assert found == pytest.approx(np.array([[1, (1 / 2) / (3 / 4), 1], [1, 1, 1]]))


def test_unrelated_corpora_are_one_sided_throughout():
    _, coverage = described([(0, "en", 0, 30), (1, "en", 1, 30), (2, "zh", 2, 30), (3, "zh", 3, 30)])
    assert [one.only_in for one in coverage] == ["en", "en", "zh", "zh"]


def test_among_three_languages_a_topic_may_be_missing_from_one():
    _, coverage = described([*shared(0, 0, *LANGUAGES), *shared(1, 1, *LANGUAGES), *shared(2, 2), (3, "de", 3, 30)])
    assert coverage[2:] == [Coverage([], ["de"]), Coverage([], ["en", "zh"], "de")]


def test_nothing_is_said_without_a_lexicon_or_of_a_tiny_language():
    assert described(SPLIT, is_linked=False)[1] == [Coverage()] * 5
    assert described([(0, "zh", 0, 40), (0, "en", 0, 6), (1, "zh", 1, 40)])[1] == [Coverage()] * 2


@pytest.mark.parametrize("seed", range(3))
def test_the_silhouette_is_scikit_learns(seed):
    random = np.random.default_rng(seed)
    distances, groups = pairwise_distances(random.normal(size=(12, 3))), np.array([0, 1, 2] * 3 + [0, 1, 3])
    assert silhouette(distances, groups) == pytest.approx(silhouette_score(distances, groups, metric="precomputed"))
