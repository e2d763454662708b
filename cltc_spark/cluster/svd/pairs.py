"""One row for the documents that share a `pair_id`, so that the SVD links their languages.

This is Lan and Huang's equation 3.6, which stacks the Chinese and the English matrix. The languages have separate
columns here, so stacking two texts is adding their rows.
"""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace

import numpy as np
from scipy import sparse

from cltc_spark.cluster.shared.batches import persist
from cltc_spark.corpus.dataset import RowsRDD
from cltc_spark.engine.jobs import exchange, grouped
from cltc_spark.maths.rows import Rows


def join_pairs(rows: Rows) -> Rows:
    """The unpaired rows, and then the sum of each pair's rows. All the rows of a pair must be in `rows`.

    If n > 2 rows share an id, their sum is multiplied by 2 / n, so that it weighs no more than a pair.
    """
    paired = rows[rows.pair != 0]
    paired = paired[np.lexsort((paired.fingerprint, paired.language, paired.pair))]
    _, starts, sizes = np.unique(paired.pair, return_index=True, return_counts=True)
    weights = np.repeat(np.minimum(1, 2 / sizes), sizes)
    columns, indptr = np.arange(len(paired)), np.append(starts, len(paired))
    membership = sparse.csr_array((weights, columns, indptr), shape=(len(starts), len(paired)))  # pairs × rows
    joined = replace(paired[starts], counts=membership @ paired.counts)
    return Rows.stack([rows[rows.pair == 0], joined])


def join_pairs_on_spark(data: RowsRDD, cleanup: ExitStack) -> RowsRDD:
    """`join_pairs` across batches. Only the rows that have a pair are shuffled."""
    partitions = data.rdd.getNumPartitions()

    def address_by_pair(rows: Rows) -> Iterator[tuple[int, Rows]]:
        rows = rows[rows.pair != 0]
        return ((partition, rows[places]) for partition, places in grouped(rows.pair % np.uint64(partitions)))

    def join(batches: Iterable[Rows]) -> list[Rows]:
        batches = list(batches)
        return [join_pairs(Rows.stack(batches))] if batches else []

    shuffled = exchange(data.rdd.flatMap(address_by_pair), partitions)
    joined = persist(RowsRDD(shuffled.mapPartitions(join)), cleanup)
    unpaired = data.rdd.map(lambda rows: rows[rows.pair == 0])
    return RowsRDD(unpaired.union(joined.rdd))
