"""The shapes of Spark job that the product uses: separate tasks, a tree reduction, and an exchange of arrays."""

import contextlib
import functools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from pyspark import RDD, Broadcast, SparkContext

from cltc_spark.errors import UserError

T = TypeVar("T")
Result = TypeVar("Result")
_FAN_IN = 8


@contextlib.contextmanager
def broadcast(spark: SparkContext, value: T) -> Iterator[Broadcast[T]]:
    sent = spark.broadcast(value)
    try:
        yield sent
    finally:
        sent.destroy()


def run_each(spark: SparkContext, run: Callable[[T], Result], tasks: Sequence[T]) -> list[Result]:
    """Runs each task as a Spark task of its own, and raises the first UserError among them."""

    def attempt(task: T) -> Result | UserError:
        try:
            return run(task)
        except UserError as mistake:  # raised here, it would be retried and buried in a traceback
            return mistake

    results = []
    for outcome in spark.parallelize(tasks, len(tasks)).map(attempt).collect() if tasks else []:
        if isinstance(outcome, UserError):
            raise outcome
        results.append(outcome)
    return results


def tree_reduce(values: RDD[T], combine: Callable[[T, T], T]) -> T:
    """Combines in a tree that leaves the driver at most eight partial results, however many partitions there are."""

    def fold(items: Iterable[T]) -> Iterator[T]:
        items = iter(items)
        for first in items:
            yield functools.reduce(combine, items, first)

    partial = values.mapPartitions(fold)
    while (partitions := partial.getNumPartitions()) > _FAN_IN:
        addressed = partial.mapPartitionsWithIndex(lambda index, items: ((index // _FAN_IN, item) for item in items))
        partial = exchange(addressed, math.ceil(partitions / _FAN_IN)).mapPartitions(fold)
    return functools.reduce(combine, partial.collect())


def exchange(messages: RDD[tuple[int, T]], partitions: int) -> RDD[T]:
    """Delivers each message to the partition that it names."""
    is_there = partitions == messages.getNumPartitions() == 1  # saves a small input the cost of a shuffle
    return (messages if is_there else delivered(messages, partitions)).values()


def delivered(messages: RDD[tuple[int, T]], partitions: int) -> RDD[tuple[int, T]]:
    """As `exchange`, with the addresses kept. The union of two such RDDs joins them partition by partition."""
    return messages.partitionBy(partitions, int)


def grouped(addresses: NDArray[Any]) -> Iterator[tuple[int, NDArray[np.intp]]]:
    """Each address with the places that hold it."""
    order = np.argsort(addresses, kind="stable")
    found, starts = np.unique(addresses[order], return_index=True)
    return zip(found.tolist(), np.split(order, starts[1:]), strict=False)
