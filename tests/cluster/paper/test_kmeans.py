from dataclasses import replace

import numpy as np
import pytest
from cluster_matrices import Batches, rows_of, topical_counts
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import linalg, sparse
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize

from cltc_spark.cluster.paper.kmeans import NearestCentre, cosine_kmeans
from cltc_spark.cluster.paper.seeding import minimum_similarity_seeds
from cltc_spark.cluster.paper.space import VectorSpace
from cltc_spark.cluster.parameters import PaperParameters
from cltc_spark.maths.arrays import unit_rows

PARAMETERS = PaperParameters()
WORDS = VectorSpace()


def at_angles(*degrees):
    return rows_of(np.column_stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))]))


def angles_of(centres):
    return np.degrees(np.arctan2(centres[:, 1], centres[:, 0])).round(6).tolist()


def clustered(rows, space, count, batches=3, max_rounds=100):
    data = Batches(rows, batches, seed=batches)
    seeds = minimum_similarity_seeds(data, rows, space, count, PARAMETERS)
    return cosine_kmeans(data, rows, space, seeds, 1, max_rounds, PARAMETERS)


def test_seeds_are_the_least_similar_pair_and_then_the_smallest_product():
    rows = at_angles(30, 0, 80, 45, 10)
    # Against 0° and 80°, the products of (1 + cos) / 2 are 0.666 at 10°, 0.766 at 30° and 0.776 at 45°.
    assert angles_of(minimum_similarity_seeds(Batches(rows, 2), rows, WORDS, 3, PARAMETERS)) == [0, 80, 10]


def test_two_negative_cosines_do_not_make_a_document_similar():
    rows = at_angles(0, 150, -105, 100)
    # Plain cosines multiply to +0.07 at -105°, which is far from both seeds, and to -0.11 at 100°.
    seeds = minimum_similarity_seeds(Batches(rows, 2), rows[:2], WORDS, 3, PARAMETERS)
    assert angles_of(seeds) == [0, 150, -105]


def test_seeds_run_out_with_the_distinct_documents():
    rows = at_angles(0, 0, 90, 90)
    assert len(minimum_similarity_seeds(Batches(rows, 2), rows, WORDS, 3, PARAMETERS)) == 2


def test_centres_end_at_the_mean_directions():
    found = clustered(at_angles(0, 10, 20, 70, 90), WORDS, 2)
    assert angles_of(found.centres) == [10, 80]
    assert found.converged and found.sums.sizes.tolist() == [[3, 2]]


def test_running_out_of_rounds_is_not_convergence():
    assert not clustered(at_angles(0, 10, 20, 70, 90), WORDS, 2, max_rounds=1).converged


@settings(max_examples=10)
@given(st.integers(0, 1000))
def test_sparse_rounds_equal_dense_cosine_kmeans_in_the_latent_space_for_any_batches(seed):
    counts, _ = topical_counts([25, 25, 25], seed)
    space = VectorSpace(linalg.svd(counts.toarray())[2][:6].T)
    rows = rows_of(space.normalise(counts))
    points = normalize(counts @ space.word_vectors)
    centres = minimum_similarity_seeds(Batches(rows, 1), rows, space, 3, PARAMETERS) @ space.word_vectors
    for _ in range(50):
        expected = (points @ centres.T).argmax(axis=1)
        centres = normalize(np.eye(3)[expected].T @ points)
    for batches in (1, 5):
        found = clustered(rows, space, 3, batches)
        assert NearestCentre(space, found.centres).predict(rows).tolist() == expected.tolist()
        assert NearestCentre(space, found.centres).cosines(counts) == pytest.approx(points @ centres.T)
        assert np.diff(found.similarities).min() > -1e-12


def test_junk_pages_that_were_picked_as_seeds_lose_their_clusters():
    counts, topics = topical_counts([60, 60, 60])
    rows = rows_of(unit_rows(sparse.block_diag([sparse.eye_array(2), counts], format="csr")))
    found = clustered(rows, WORDS, 3)
    assert found.reseeded
    assert adjusted_rand_score(topics, NearestCentre(WORDS, found.centres).predict(rows)[2:]) == 1


def test_an_emptied_cluster_starts_again():
    rows = at_angles(0, 4, 8, 12, 80, 84, 88)
    found = cosine_kmeans(Batches(rows, 2), rows, WORDS, np.array([[1.0, 0], [-1, 0]]), 1, 100, PARAMETERS)
    assert sorted(angles_of(found.centres)) == [6, 84]


def test_a_document_outside_the_latent_space_resembles_nothing():
    space, rows = VectorSpace(np.array([[1.0], [0]])), at_angles(0)
    outside = replace(rows, counts=sparse.csr_array([[0.0, 1]]))
    assert not NearestCentre(space, np.array([[1.0, 0]])).cosines(outside.counts).any()
