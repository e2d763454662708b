"""Tuning of Spark's Python workers."""

import functools
import gc

from pyspark import TaskContext


@functools.cache
def freeze_gc() -> None:
    """Hides the imported libraries from the garbage collector, which a worker runs after every task."""
    if TaskContext.get() is not None:
        gc.freeze()
