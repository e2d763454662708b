from contextlib import ExitStack

import numpy as np
import pytest
from cluster_matrices import Blocks, rows_of, shuffled_blocks, topical_counts
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg, sparse

from cltc_spark.cluster.svd import subspace
from cltc_spark.cluster.svd.distributed import exact_svd, joined, thin_svd
from cltc_spark.cluster.svd.pairs import join_pairs
from cltc_spark.cluster.svd.subspace import corpus_subspace, orthonormalise, square_root
from cltc_spark.corpus.dataset import RowsRDD

COUNTS, _ = topical_counts([60, 45, 30, 15])
WORDS = COUNTS.shape[1]
UNCHANGED = sparse.eye_array(WORDS, format="csr")
EXPANSION = (UNCHANGED + sparse.random_array((WORDS, WORDS), density=0.01, rng=0)).tocsr()


def on_spark(spark, rows, partitions=3):
    return RowsRDD(spark.sparkContext.parallelize(shuffled_blocks(rows, 4), partitions))


def subspace_svd(matrix, expansion, rank):
    return thin_svd(matrix, expansion, corpus_subspace(matrix, expansion, rank), rank)


@given(st.integers(0, 1000), st.integers(1, 6), st.integers(0, 4))
def test_orthonormalise_spans_the_columns_and_drops_dependent_ones(seed, rank, extra):
    random = np.random.default_rng(seed)
    independent = random.standard_normal((30, rank)) * np.logspace(0, -4, rank)
    vectors = np.hstack([independent, independent @ random.standard_normal((rank, extra))])
    basis, _ = orthonormalise(vectors)
    assert np.allclose(basis.T @ basis, np.eye(rank))
    assert np.allclose(basis @ (basis.T @ vectors), vectors)


def test_the_square_root_of_a_gram_matrix_has_the_singular_values_of_the_rows():
    tall = np.random.default_rng(0).standard_normal((50, 6))
    assert linalg.svdvals(square_root(tall.T @ tall)) == pytest.approx(linalg.svdvals(tall))


def test_the_subspace_does_not_depend_on_the_blocks_or_on_where_the_passes_run(monkeypatch):
    first = corpus_subspace(Blocks(rows_of(COUNTS), 1), UNCHANGED, 5)
    monkeypatch.setattr(subspace, "SMALL_MATRIX", 0)
    second = corpus_subspace(Blocks(rows_of(COUNTS), 7), UNCHANGED, 5)
    assert np.allclose(first @ first.T, second @ second.T, atol=1e-9)


@pytest.mark.parametrize(("solver", "tolerance"), [(exact_svd, 1e-8), (subspace_svd, 1e-3)])
def test_solvers_find_the_leading_vectors_that_scipy_does(spark, solver, tolerance):
    _, values, vectors = linalg.svd((COUNTS @ EXPANSION).toarray())
    found = solver(on_spark(spark, rows_of(COUNTS)), EXPANSION, 3)
    assert found.values == pytest.approx(values[:3], rel=tolerance)
    assert np.abs(vectors[:3] @ found.word_vectors) == pytest.approx(np.eye(3), abs=10 * tolerance)


def test_the_subspace_solver_keeps_98_percent_of_a_flat_spectrum():
    matrix = sparse.random_array((600, 900), density=0.015, rng=0, format="csr")
    basis = corpus_subspace(Blocks(rows_of(matrix), 2), sparse.eye_array(900, format="csr"), 100)
    kept, best = (linalg.svdvals(rows)[:100] ** 2 for rows in (matrix @ basis, matrix.toarray()))
    assert 0.98 * best.sum() <= kept.sum() <= best.sum()


@pytest.mark.parametrize("solver", [exact_svd, subspace_svd])
def test_k_is_lowered_to_the_rank(spark, solver):
    matrix = sparse.vstack([COUNTS[:4], COUNTS[:2] + COUNTS[2:4]], format="csr")
    found = solver(on_spark(spark, rows_of(matrix)), UNCHANGED, 200)
    assert found.values == pytest.approx(linalg.svdvals(matrix.toarray())[:4])
    assert found.word_vectors.shape == (WORDS, 4)


def test_pairs_are_joined_across_partitions(spark):
    rows = rows_of(COUNTS[:40], pair=[*range(1, 16), *range(1, 16), *[0] * 10])
    with ExitStack() as cleanup:
        found = joined(on_spark(spark, rows), cleanup).sample(100)
    assert len(found) == 25
    assert np.allclose(found.counts.toarray(), join_pairs(rows).sample(100).counts.toarray())
