"""Spark datasets that are derived from another. What they keep on Spark is freed with `cleanup`."""

from collections.abc import Callable
from contextlib import ExitStack

from pyspark import StorageLevel

from cltc_spark.corpus.dataset import RowsRDD
from cltc_spark.engine.jobs import broadcast
from cltc_spark.maths.rows import Rows


def map_batches(data: RowsRDD, function: Callable[[Rows], Rows], cleanup: ExitStack) -> RowsRDD:
    """Applies `function` to each batch, again in every pass. It is broadcast once, as it may hold large arrays."""
    sent = cleanup.enter_context(broadcast(data.rdd.context, function))
    return RowsRDD(data.rdd.map(lambda rows: sent.value(rows)))


def persist(data: RowsRDD, cleanup: ExitStack) -> RowsRDD:
    cleanup.callback(data.rdd.unpersist)
    return RowsRDD(data.rdd.persist(StorageLevel.MEMORY_AND_DISK))
