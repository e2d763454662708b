"""Tuning of Spark's Python workers."""

import functools
import gc

from pyspark import TaskContext


@functools.cache
def freeze_gc() -> None:
    """A worker collects garbage after every task, and would walk all the imported libraries each time."""
    if TaskContext.get() is not None:
        gc.freeze()
