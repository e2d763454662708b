"""`Rows`, a batch of documents as arrays, and `Dataset`, through which a method makes a pass over all batches."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, NamedTuple, Protocol, Self, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.maths.ranking import first_of_groups

Shared = TypeVar("Shared")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Rows:
    """A batch of documents. Every field has one entry for each document."""

    counts: sparse.csr_array  # documents × vocabulary, float32; a row is never empty, and its columns are unsorted
    language: NDArray[np.int32]  # place in the vocabulary's languages
    label: NDArray[np.int32]  # place in the classes, or -1
    fingerprint: NDArray[np.uint64]  # hash of the document's words: a random order that is the same in every run
    pair: NDArray[np.uint64]  # hash of `pair_id`, or 0

    def __len__(self) -> int:
        return len(self.language)

    def __getitem__(self, chosen: NDArray[Any] | slice) -> Self:
        return type(self)(*(getattr(self, field.name)[chosen] for field in fields(self)))

    @classmethod
    def stack(cls, batches: Sequence[Self]) -> Self:
        arrays = (np.concatenate([getattr(rows, field.name) for rows in batches]) for field in fields(cls)[1:])
        return cls(sparse.vstack([rows.counts for rows in batches], format="csr"), *arrays)

    def sample(self, per_language: int) -> Self:
        """The rows of each language that have the smallest fingerprints, in that order."""
        order = np.lexsort((self.label, self.fingerprint, self.language))
        return self[first_of_groups(order, per_language, self.language)]


def add(first: Any, second: Any) -> Any:
    """The sum of two statistics: numbers, arrays, counters, or tuples and dataclasses of them."""
    if isinstance(first, tuple):
        return getattr(first, "_make", tuple)(map(add, first, second))
    if is_dataclass(first) and not isinstance(first, type):
        return replace(first, **{f.name: add(getattr(first, f.name), getattr(second, f.name)) for f in fields(first)})
    return first + second


class Dataset(Protocol):
    """Rows in batches. A text that has copies is there once."""

    def sum(
        self,
        statistic: Callable[[Rows, Shared], Result],
        shared: Shared,
        combine: Callable[[Result, Result], Result] = add,
    ) -> Result:
        """One pass: `statistic(batch, shared)` of every batch, combined in no fixed order. A batch may be empty."""

    def sample(self, per_language: int) -> Rows:
        """As `Rows.sample`, over all the batches. A language gives fewer rows only if it has no more."""


class Sample(NamedTuple):
    rows: Rows
    is_whole: bool  # whether these are all of the dataset's rows


def sample_of(dataset: Dataset, per_language: int) -> Sample:
    """`dataset.sample`, and whether it left any row out. One spare row of each language is fetched to tell."""
    fetched = dataset.sample(per_language + 1)
    rows = fetched.sample(per_language)
    return Sample(rows, len(rows) == len(fetched))


@dataclass(frozen=True)
class InMemory:
    """A dataset of one batch on the driver, such as a sample."""

    rows: Rows

    def sum(
        self,
        statistic: Callable[[Rows, Shared], Result],
        shared: Shared,
        combine: Callable[[Result, Result], Result] = add,
    ) -> Result:
        return statistic(self.rows, shared)

    def sample(self, per_language: int) -> Rows:
        return self.rows.sample(per_language)
