from dataclasses import replace

import numpy as np
import pytest
from cluster_matrices import Batches, rows_of, topical_counts, word_translations
from scipy import linalg, sparse
from sklearn.metrics import adjusted_rand_score

from cltc_spark.cluster.default.fit import train_default
from cltc_spark.cluster.default.points import Points
from cltc_spark.cluster.parameters import DefaultParameters
from cltc_spark.cluster.svd.subspace import Svd
from cltc_spark.maths.arrays import unit_rows

PARAMETERS = DefaultParameters()


def bilingual(first_sizes, second_sizes):
    """Two languages with the same words in other columns, and a lexicon that knows every other one."""
    (first, first_topics), (second, second_topics) = topical_counts(first_sizes, 1), topical_counts(second_sizes, 2)
    words = first.shape[1]
    known = sparse.diags_array((np.arange(words) % 2).astype(float))
    links = sparse.block_array([[None, known], [known, None]], format="csr")
    language = np.repeat([0, 1], [len(first_topics), len(second_topics)])
    rows = rows_of(unit_rows(sparse.block_diag([first, second], format="csr")), language)
    return rows, np.append(first_topics, second_topics), word_translations(links, np.repeat([0, 1], words))


def trained(sample, translations, clusters, corpus=None, max_rounds=100, parameters=PARAMETERS):
    def decompose(word_map):
        _, values, vectors = linalg.svd((sample.counts @ word_map).toarray(), full_matrices=False)
        return Svd(values[:40], vectors[:40].T)

    # A word has itself as a feature, and shares it with its translation.
    features = (sparse.eye_array(sample.counts.shape[1]) + translations.probabilities).tocsr()
    return train_default(sample, corpus, features, translations, decompose, clusters, max_rounds, parameters)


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
    rows, topics, translations = bilingual(first, second)
    assert adjusted_rand_score(topics, trained(rows, translations, 3).predictor.predict(rows)) > 0.97


@pytest.mark.parametrize("count", [2, 4, 7])
def test_the_number_of_clusters_is_chosen(count):
    rows, _, translations = bilingual([20] * count, [20] * count)
    assert trained(rows, translations, None).sums.clusters == count


def test_a_corpus_larger_than_its_sample_is_counted_whole_in_any_batches():
    rows, topics, translations = bilingual([80, 80, 80], [80, 80, 80])
    first, second = (trained(rows[::4], translations, 3, Batches(rows, batches, batches)) for batches in (1, 6))
    assert first.sums.sizes.sum() == len(rows)
    assert np.allclose(first.predictor.smoothed_counts, second.predictor.smoothed_counts)
    assert adjusted_rand_score(topics, first.predictor.predict(rows)) > 0.97


@pytest.mark.parametrize("is_whole", [True, False])
@pytest.mark.parametrize("max_rounds", [1, 9])
def test_only_max_rounds_stops_a_refinement_that_has_not_converged(is_whole, max_rounds):
    rows, _, translations = bilingual([20, 20], [20, 20])
    sample, corpus = (rows, None) if is_whole else (rows[::2], Batches(rows, 2))
    clustering = trained(sample, translations, 2, corpus, max_rounds, replace(PARAMETERS, tolerance=-1))
    assert (clustering.convergence["converged"], clustering.convergence["rounds"]) == (False, max_rounds)
    assert clustering.sums.sizes.sum() == len(rows)


def test_short_texts_fill_no_junk_cluster():
    counts, topics = topical_counts([40] * 12, topic_words=15, length=6)
    words = counts.shape[1]
    rows, translations = rows_of(unit_rows(counts)), word_translations(sparse.csr_array((words, words)), [0] * words)
    labels = trained(rows, translations, 12).predictor.predict(rows)
    assert np.bincount(labels).max() < 60
    assert adjusted_rand_score(topics, labels) > 0.9


def test_a_languages_stray_document_does_not_change_the_votes():
    points, labels = np.repeat([[1.0, 0], [-1, 0]], 20, axis=0), np.repeat([0, 1], 20)
    points[0, 1] = 1
    rows = rows_of(np.ones((40, 1)), np.arange(40) == 0)
    votes = Points(rows, points, replace(PARAMETERS, vote_weight=1)).votes(labels)
    assert votes[1:] == pytest.approx(np.array([[1, -1], [-1, 1]])[labels[1:]], abs=0.01)
