"""Results counted by date and answer, in periods that are as short as a bounded table allows."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pyarrow as pa

UNITS = ("h", "D", "M", "Y")  # NumPy's names for hours, days, months and years. Each period lies in one of the next
_MOST_PERIODS = 1000  # nearly three years of days


@dataclass(frozen=True)
class Timeline:
    """`unit` is the shortest in which the dates fill at most _MOST_PERIODS, whatever the order of merging."""

    unit: str = UNITS[0]
    counts: Counter[tuple[int, Any]] = field(default_factory=Counter)  # by period, counted from 1970, and answer

    @classmethod
    def of(cls, dates: pa.ChunkedArray, answers: pa.ChunkedArray) -> Self:
        hours = np.asarray(dates.drop_null()).astype("datetime64[h]").astype(np.int64)
        return cls("h", Counter(zip(hours.tolist(), answers.filter(dates.is_valid()).to_pylist(), strict=True)))

    def merged(self, other: "Timeline") -> "Timeline":
        if not other.counts:
            return self
        for unit in UNITS[max(UNITS.index(self.unit), UNITS.index(other.unit)) :]:
            counts = self.counts_in(unit)
            counts.update(other.counts_in(unit))
            if len({period for period, _ in counts}) <= _MOST_PERIODS:
                break
        return Timeline(unit, counts)

    def counts_in(self, unit: str) -> Counter[tuple[int, Any]]:
        """A new table, in a unit that is not shorter than this one's."""
        if unit == self.unit:
            return self.counts.copy()
        starts = np.array([period for period, _ in self.counts], f"datetime64[{self.unit}]")
        periods = starts.astype(f"datetime64[{unit}]").astype(np.int64).tolist()
        counts: Counter[tuple[int, Any]] = Counter()
        for period, ((_, answer), count) in zip(periods, self.counts.items(), strict=True):
            counts[period, answer] += count
        return counts
