"""The Spark operations that clustering needs beyond a pass: mapped rows, joined pairs and the SVD."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from typing import Any

import numpy as np
from pyspark import RDD, StorageLevel
from scipy import sparse

from cltc_spark.cluster.svd.pairs import join_pairs
from cltc_spark.cluster.svd.subspace import Svd, projected_gram, square_root, with_fixed_signs
from cltc_spark.corpus.dataset import RowsRDD
from cltc_spark.engine.jobs import broadcast, exchange, grouped
from cltc_spark.maths.arrays import Floats
from cltc_spark.maths.rows import Rows

_RANK_LIMIT = 1e-6  # Spark works from AᵀA, in which a singular value below this share of the first is noise


def mapped(data: RowsRDD, change: Callable[[Rows], Rows], cleanup: ExitStack) -> RowsRDD:
    sent = cleanup.enter_context(broadcast(data.rdd.context, change))
    return RowsRDD(data.rdd.map(lambda rows: sent.value(rows)))


def cached(data: RowsRDD, cleanup: ExitStack) -> RowsRDD:
    cleanup.callback(data.rdd.unpersist)
    return RowsRDD(data.rdd.persist(StorageLevel.MEMORY_AND_DISK))


def joined(data: RowsRDD, cleanup: ExitStack) -> RowsRDD:
    """Only the rows that have a pair are shuffled."""
    partitions = data.rdd.getNumPartitions()

    def by_pair(rows: Rows) -> Iterator[tuple[int, Rows]]:
        rows = rows[rows.pair != 0]
        return ((address, rows[places]) for address, places in grouped(rows.pair % np.uint64(partitions)))

    def join(parts: Iterable[Rows]) -> list[Rows]:
        parts = list(parts)
        return [join_pairs(Rows.stack(parts))] if parts else []

    pairs = cached(RowsRDD(exchange(data.rdd.flatMap(by_pair), partitions).mapPartitions(join)), cleanup)
    return RowsRDD(data.rdd.map(lambda rows: rows[rows.pair == 0]).union(pairs.rdd))


def thin_svd(matrix: RowsRDD, expansion: sparse.csr_array, basis: Floats, rank: int) -> Svd:
    """The SVD of matrix · expansion within the span of `basis`, in one pass.

    Each partition hands the JVM a square factor of its projection, in place of a row for each document.
    """
    width = basis.shape[1]
    with broadcast(matrix.rdd.context, (expansion @ basis).astype(np.float32)) as sent:

        def factor(blocks: Iterable[Rows]) -> Iterator[Floats]:
            yield from square_root(sum((projected_gram(rows, sent.value) for rows in blocks), np.zeros((width, width))))

        # All of them, as Spark would otherwise run a job for each step of an iterative solver.
        values, rotation = _compute_svd(matrix.rdd.mapPartitions(factor), width, width)
    return Svd(values[:rank], with_fixed_signs(basis @ rotation[:, :rank]))


def exact_svd(matrix: RowsRDD, expansion: sparse.csr_array, rank: int) -> Svd:
    """The SVD of matrix · expansion by Spark alone: a job for each step of ARPACK."""
    with broadcast(matrix.rdd.context, expansion) as sent:

        def vectors(rows: Rows) -> Iterator[Any]:
            from pyspark.mllib.linalg import SparseVector

            block = (rows.counts @ sent.value).sorted_indices()
            for start, stop in zip(block.indptr[:-1], block.indptr[1:], strict=True):
                yield SparseVector(block.shape[1], block.indices[start:stop], block.data[start:stop])

        words = expansion.shape[1]
        values, word_vectors = _compute_svd(matrix.rdd.flatMap(vectors), words, min(rank, words))
    return Svd(values, with_fixed_signs(word_vectors))


def _compute_svd(rows: RDD[Any], columns: int, rank: int) -> Svd:
    from pyspark.mllib.linalg.distributed import RowMatrix  # slow to import, and `predict` has no use for it

    matrix = RowMatrix(rows, numCols=columns)
    # PySpark has no public way to cache the JVM's vectors, without which each of its jobs would run Python again.
    in_jvm = matrix._java_matrix_wrapper._java_model.rows().cache()
    try:
        svd = matrix.computeSVD(rank, rCond=_RANK_LIMIT)
        return Svd(svd.s.toArray(), svd.V.toArray())
    finally:
        in_jvm.unpersist(False)
