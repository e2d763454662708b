"""The two shapes of Spark job that the product uses: a tree reduction, and an exchange of arrays."""

import functools
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from pyspark import RDD

T = TypeVar("T")
_FAN_IN = 8


def tree_reduce(values: RDD[T], combine: Callable[[T, T], T]) -> T:
    """Combines in a tree that leaves the driver at most eight partial results, however many partitions there are."""

    def fold(items: Iterable[T]) -> Iterator[T]:
        items = iter(items)
        for first in items:
            yield functools.reduce(combine, items, first)

    partial = values.mapPartitions(fold)
    while (partitions := partial.getNumPartitions()) > _FAN_IN:
        addressed = partial.mapPartitionsWithIndex(lambda index, items: ((index // _FAN_IN, item) for item in items))
        partial = exchange(addressed, -(-partitions // _FAN_IN)).mapPartitions(fold)
    return functools.reduce(combine, partial.collect())


def exchange(messages: RDD[tuple[int, T]], partitions: int) -> RDD[T]:
    """Delivers each message to the partition that it names."""
    return messages.partitionBy(partitions, int).values()


def grouped(addresses: NDArray[Any]) -> Iterator[tuple[int, NDArray[np.intp]]]:
    """Each address with the places that hold it."""
    order = np.argsort(addresses, kind="stable")
    found, starts = np.unique(addresses[order], return_index=True)
    return zip(found.tolist(), np.split(order, starts[1:]), strict=False)
