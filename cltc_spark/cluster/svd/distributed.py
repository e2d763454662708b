"""The solvers that `--solver` names. Each gives the truncated SVD of A = X · `word_map`."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from pyspark import RDD, SparkContext
from scipy import sparse

from cltc_spark.cluster.parameters import SharedParameters
from cltc_spark.cluster.svd.subspace import Svd, corpus_subspace, gram_factor, projected_gram
from cltc_spark.corpus.dataset import RowsRDD
from cltc_spark.engine.jobs import broadcast
from cltc_spark.maths.arrays import Floats
from cltc_spark.maths.rows import Rows

_RCOND = 1e-6  # Spark works from AᵀA, in which a singular value below this share of the first is noise


def exact_svd(matrix: RowsRDD, word_map: sparse.csr_array, rank: int) -> Svd:
    """Spark decomposes the sparse A itself, with a job for each step of ARPACK."""
    with broadcast(matrix.rdd.context, word_map) as sent:

        def vectors(rows: Rows) -> Iterator[Any]:
            from pyspark.mllib.linalg import SparseVector

            batch = (rows.counts @ sent.value).sorted_indices()
            for start, stop in zip(batch.indptr[:-1], batch.indptr[1:], strict=True):
                yield SparseVector(batch.shape[1], batch.indices[start:stop], batch.data[start:stop])

        words = word_map.shape[1]
        values, word_vectors = _compute_svd(matrix.rdd.flatMap(vectors), words, min(rank, words))
    return Svd(values, _with_fixed_signs(word_vectors))


def subspace_svd(matrix: RowsRDD, word_map: sparse.csr_array, rank: int, parameters: SharedParameters) -> Svd:
    """Randomised SVD: subspace iteration, and then the SVD within that subspace."""
    return projected_svd(matrix, word_map, corpus_subspace(matrix, word_map, rank, parameters), rank)


def projected_svd(matrix: RowsRDD, word_map: sparse.csr_array, basis: Floats, rank: int) -> Svd:
    """The SVD of A within the span of Q = `basis`, in one pass (the Rayleigh-Ritz method).

    Q is words × dimensions, with orthonormal columns. If AQ = U Σ Wᵀ, the word vectors are QW. Each partition hands
    the JVM the square `gram_factor` of its part of AQ, in place of a row for each document. Stacked, the factors have
    the same Σ and W as AQ.
    """
    dimensions = basis.shape[1]
    with broadcast(matrix.rdd.context, (word_map @ basis).astype(np.float32)) as sent:

        def factor(batches: Iterable[Rows]) -> Iterator[Floats]:
            grams = (projected_gram(rows, sent.value) for rows in batches)
            yield from gram_factor(sum(grams, np.zeros((dimensions, dimensions))))

        return _svd_from_factors(matrix.rdd.mapPartitions(factor), basis, rank)


def projected_svd_of_rows(spark: SparkContext, rows: Rows, word_map: sparse.csr_array, basis: Floats, rank: int) -> Svd:
    """`projected_svd` for a matrix that is all on the driver. It needs no pass, as the driver makes the one factor."""
    factor = gram_factor(projected_gram(rows, (word_map @ basis).astype(np.float32)))
    return _svd_from_factors(spark.parallelize(list(factor), 1), basis, rank)


def _svd_from_factors(factor_rows: RDD[Floats], basis: Floats, rank: int) -> Svd:
    dimensions = basis.shape[1]
    # Asked for fewer than all the dimensions, Spark might run a job for each step of an iterative solver.
    values, rotation = _compute_svd(factor_rows, dimensions, dimensions)
    return Svd(values[:rank], _with_fixed_signs(basis @ rotation[:, :rank]))


def _compute_svd(rows: RDD[Any], columns: int, rank: int) -> Svd:
    from pyspark.mllib.linalg.distributed import RowMatrix  # slow to import, and `predict` has no use for it

    matrix = RowMatrix(rows, numCols=columns)
    # PySpark has no public way to cache the JVM's vectors, without which each of its jobs would run Python again.
    in_jvm = matrix._java_matrix_wrapper._java_model.rows().cache()
    try:
        svd = matrix.computeSVD(rank, rCond=_RCOND)
        return Svd(svd.s.toArray(), svd.V.toArray())
    finally:
        in_jvm.unpersist(False)


def _with_fixed_signs(vectors: Floats) -> Floats:
    """Gives each column a positive dot product with one fixed vector, so signs depend on no solver or partitioning."""
    probe = np.random.default_rng(0).standard_normal(len(vectors))
    return vectors * np.where(probe @ vectors < 0, -1, 1)
