"""Tuning of Spark's Python workers."""

import functools
import gc
import sys


@functools.cache
def freeze_gc() -> None:
    """Hides the imported libraries from the garbage collector, which a worker runs after every task."""
    spark = sys.modules.get("pyspark")  # a worker has imported it, and `load` must not
    if spark and spark.TaskContext.get() is not None:
        gc.freeze()
