from functools import partial

import numpy as np
import pytest
from cluster_matrices import Blocks, rows_of, topical_counts
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import linalg, sparse
from sklearn.metrics import adjusted_rand_score

from cltc_spark.cluster.default.fit import Languages, train_default
from cltc_spark.cluster.default.naive_bayes import Topics
from cltc_spark.cluster.default.refinement import refine_sample
from cltc_spark.cluster.describe.layout import petal_angles, positions
from cltc_spark.cluster.shared.consensus import centres_and_offsets, consensus
from cltc_spark.cluster.shared.near_copies import find_near_copies
from cltc_spark.cluster.shared.sums import Tally
from cltc_spark.cluster.svd.subspace import Svd
from cltc_spark.maths.arrays import unit_rows


def bilingual(first_sizes, second_sizes):
    """Two languages with the same words in other columns, and a lexicon that knows every other one."""
    (first, first_topics), (second, second_topics) = topical_counts(first_sizes, 1), topical_counts(second_sizes, 2)
    words = first.shape[1]
    known = sparse.diags_array((np.arange(words) % 2).astype(float))
    links = sparse.block_array([[None, known], [known, None]], format="csr")
    language = np.repeat([0, 1], [len(first_topics), len(second_topics)])
    rows = rows_of(unit_rows(sparse.block_diag([first, second], format="csr")), language)
    return rows, np.append(first_topics, second_topics), Languages(2, np.repeat([0, 1], words), links)


def trained(sample, languages, clusters, corpus=None):
    def decompose(expansion):
        _, values, vectors = linalg.svd((sample.counts @ expansion).toarray(), full_matrices=False)
        return Svd(values[:40], vectors[:40].T)

    return train_default(sample, corpus, languages, decompose, clusters, 100)


def monolingual_smoothing(words):
    return partial(Topics.of, translations=sparse.csr_array((words, words)), word_language=np.zeros(words, int))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        pytest.param([40, 40, 40], [40, 40, 40], id="balanced"),
        pytest.param([40, 40, 40], [0, 0, 0], id="one language"),
        pytest.param([76, 76, 76], [4, 4, 4], id="95:5"),
        pytest.param([100, 30, 10], [10, 30, 100], id="opposite mixes"),
        pytest.param([40, 40, 0], [0, 40, 40], id="topics of one language"),
    ],
)
def test_clusters_follow_the_topics(first, second):
    rows, topics, languages = bilingual(first, second)
    assert adjusted_rand_score(topics, trained(rows, languages, 3).clusters.place(rows)) > 0.97


@pytest.mark.parametrize("count", [2, 4, 7])
def test_the_number_of_topics_is_chosen(count):
    rows, _, languages = bilingual([20] * count, [20] * count)
    assert len(trained(rows, languages, None).tally.words) == count


def test_a_corpus_larger_than_its_sample_is_counted_whole_in_any_blocks():
    rows, topics, languages = bilingual([80, 80, 80], [80, 80, 80])
    first, second = (trained(rows[::4], languages, 3, Blocks(rows, blocks, blocks)) for blocks in (1, 6))
    assert first.tally.sizes.sum() == len(rows)
    assert np.allclose(first.clusters.profiles, second.clusters.profiles)
    assert adjusted_rand_score(topics, first.clusters.place(rows)) > 0.97


def test_an_offset_is_not_the_language_mean():
    # Each language lives mostly in one cluster, at -10 or 10. Within both, the second language lies 2 higher.
    cluster, language = np.repeat([0, 0, 1, 1], [9, 1, 1, 9]), np.repeat([0, 1, 0, 1], [9, 1, 1, 9])
    points = (20.0 * cluster - 10 + 2 * language - 1)[:, None]
    _, offsets = centres_and_offsets(points, cluster, language, 2)
    assert offsets[:, 0] == pytest.approx(np.array([-1, 1]) * 3.6 / (3.6 + 10))  # evidence over evidence and ridge


@settings(max_examples=15)
@given(st.integers(0, 1000), st.integers(1, 8), st.integers(0, 6))
def test_no_cluster_is_empty_even_where_points_repeat(seed, count, spare):
    random = np.random.default_rng(seed)
    points = random.integers(1, 3, (count + spare, 2)).astype(float)
    cluster, _ = consensus(points, random.integers(2, size=len(points)), count, starts=2)
    assert set(cluster) == set(range(count))


def test_rare_words_do_not_hold_a_document_in_the_wrong_cluster():
    counts, topics = topical_counts([15, 15])
    rows = rows_of(unit_rows(sparse.hstack([counts, sparse.kron(sparse.eye_array(30), np.ones((1, 60)))]).tocsr()))
    wrong, smooth = np.append(1, topics[1:]), monolingual_smoothing(rows.counts.shape[1])
    assert smooth(Tally.of(rows, wrong, 1, 2)).place(rows)[0] == 1
    assert smooth(refine_sample(rows, wrong, 1, smooth, 100).tally).place(rows).tolist() == topics.tolist()


def test_refinement_dissolves_no_cluster():
    counts, _ = topical_counts([30])
    rows, cluster = rows_of(unit_rows(counts)), np.repeat([0, 1], [29, 1])
    assert refine_sample(rows, cluster, 1, monolingual_smoothing(counts.shape[1]), 100).tally.sizes.min() > 0


def test_near_copies_are_thinned_and_other_documents_stay():
    counts, _ = topical_counts([50, 50])
    error_pages = sparse.hstack([np.ones((200, 10)), sparse.eye_array(200), sparse.eye_array(200)])
    rows = rows_of(sparse.block_diag([counts, error_pages], format="csr"))
    assert find_near_copies(rows, least_left=2).thin(rows).fingerprint.tolist() == list(range(1, 104))
    assert len(find_near_copies(rows, least_left=150).thin(rows)) == 300


def test_topics_of_few_words_are_not_near_copies():
    counts, _ = topical_counts([50, 50], topic_words=5, common_words=3)
    assert not len(find_near_copies(rows_of(counts), least_left=2))


def test_on_the_map_similar_clusters_are_neighbours_and_documents_lean():
    angles = petal_angles(np.array([[1, 0, 0], [0, 0, 1], [1, 1, 0], [0, 1, 1]], float))
    assert np.degrees(angles).tolist() == [0, 270, 90, 180]
    x, y = positions(np.array([[0.5, 0, 0, 0], [0.2, 0, 0.15, 0]]), np.array([0, 0]), angles)
    assert (x[0], y[0]) == pytest.approx((0.5, 0))
    assert 0 < y[1] < x[1] and np.hypot(x[1], y[1]) == pytest.approx(0.2)
