import numpy as np
import pytest
from cluster_matrices import Batches, on_spark, rows_of, topical_counts
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg, sparse

from cltc_spark.cluster.parameters import SharedParameters
from cltc_spark.cluster.svd import subspace
from cltc_spark.cluster.svd.distributed import exact_svd, projected_svd, projected_svd_of_rows, subspace_svd
from cltc_spark.cluster.svd.subspace import corpus_subspace, gram_factor, orthonormalise

PARAMETERS = SharedParameters()
COUNTS, _ = topical_counts([60, 45, 30, 15])
WORDS = COUNTS.shape[1]
IDENTITY = sparse.eye_array(WORDS, format="csr")
WORD_MAP = (IDENTITY + sparse.random_array((WORDS, WORDS), density=0.01, rng=0)).tocsr()


def subspace_solver(matrix, word_map, rank):
    return subspace_svd(matrix, word_map, rank, PARAMETERS)


@given(st.integers(0, 1000), st.integers(1, 6), st.integers(0, 4))
def test_orthonormalise_spans_the_columns_and_drops_dependent_ones(seed, rank, extra):
    random = np.random.default_rng(seed)
    independent = random.standard_normal((30, rank)) * np.logspace(0, -4, rank)
    vectors = np.hstack([independent, independent @ random.standard_normal((rank, extra))])
    basis, _ = orthonormalise(vectors)
    assert np.allclose(basis.T @ basis, np.eye(rank))
    assert np.allclose(basis @ (basis.T @ vectors), vectors)


def test_the_factor_of_a_gram_matrix_has_the_singular_values_of_the_rows():
    tall = np.random.default_rng(0).standard_normal((50, 6))
    assert linalg.svdvals(gram_factor(tall.T @ tall)) == pytest.approx(linalg.svdvals(tall))


def test_the_subspace_does_not_depend_on_the_batches_or_on_where_the_passes_run(monkeypatch):
    first = corpus_subspace(Batches(rows_of(COUNTS), 1), IDENTITY, 5, PARAMETERS)
    monkeypatch.setattr(subspace, "MAX_DRIVER_VALUES", 0)
    second = corpus_subspace(Batches(rows_of(COUNTS), 7), IDENTITY, 5, PARAMETERS)
    assert np.allclose(first @ first.T, second @ second.T, atol=1e-9)


@pytest.mark.parametrize(("solver", "tolerance"), [(exact_svd, 1e-8), (subspace_solver, 1e-3)])
def test_solvers_find_the_leading_vectors_that_scipy_does(spark, solver, tolerance):
    _, values, vectors = linalg.svd((COUNTS @ WORD_MAP).toarray())
    found = solver(on_spark(spark, rows_of(COUNTS)), WORD_MAP, 3)
    assert found.values == pytest.approx(values[:3], rel=tolerance)
    assert np.abs(vectors[:3] @ found.word_vectors) == pytest.approx(np.eye(3), abs=10 * tolerance)


def test_rows_on_the_driver_give_the_svd_that_a_pass_does(spark):
    rows = rows_of(COUNTS)
    basis = corpus_subspace(Batches(rows, 1), WORD_MAP, 5, PARAMETERS)
    found = projected_svd_of_rows(spark.sparkContext, rows, WORD_MAP, basis, 5)
    expected = projected_svd(on_spark(spark, rows), WORD_MAP, basis, 5)
    assert found.values == pytest.approx(expected.values, rel=1e-12)
    assert found.word_vectors == pytest.approx(expected.word_vectors, abs=1e-10)


def test_the_subspace_solver_keeps_98_percent_of_a_flat_spectrum():
    matrix = sparse.random_array((600, 900), density=0.015, rng=0, format="csr")
    basis = corpus_subspace(Batches(rows_of(matrix), 2), sparse.eye_array(900, format="csr"), 100, PARAMETERS)
    kept, best = (linalg.svdvals(rows)[:100] ** 2 for rows in (matrix @ basis, matrix.toarray()))
    assert 0.98 * best.sum() <= kept.sum() <= best.sum()


@pytest.mark.parametrize("solver", [exact_svd, subspace_solver])
def test_k_is_lowered_to_the_rank(spark, solver):
    matrix = sparse.vstack([COUNTS[:4], COUNTS[:2] + COUNTS[2:4]], format="csr")
    found = solver(on_spark(spark, rows_of(matrix)), IDENTITY, 200)
    assert found.values == pytest.approx(linalg.svdvals(matrix.toarray())[:4])
    assert found.word_vectors.shape == (WORDS, 4)
