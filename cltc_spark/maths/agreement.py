"""How well two partitions of the same documents agree."""

from typing import Any

from numpy.typing import NDArray


def adjusted_rand_index(table: NDArray[Any]) -> float:
    """From the counts of documents in each pair of the two partitions' groups."""

    def couples(counts: NDArray[Any]) -> float:
        return float((counts * (counts - 1.0) / 2).sum())

    first, second = couples(table.sum(axis=1)), couples(table.sum(axis=0))
    expected = first * second / max(1, couples(table.sum(keepdims=True)))
    room = (first + second) / 2 - expected
    return (couples(table) - expected) / room if room else 1.0
