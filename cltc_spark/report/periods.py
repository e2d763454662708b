"""A timeline as a few dozen periods of equal length, such as weeks, which a chart has room for."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cltc_spark.output.timeline import UNITS, Timeline

_MOST_PERIODS, _FEWEST_PERIODS = 40, 6
_DOCUMENTS_IN_PERIOD = 20  # on average. With fewer, the shares are mostly noise, so the periods are made longer
_TAIL = 0.01  # the share of the dates, at either end, that may be taken for wrong, as 1970-01-01 usually is
_FIRST_MONDAY = 4  # in days from 1970-01-01
_LENGTHS = (  # a unit of the timeline, how many of it make a period, and the period's name
    *(("h", 1, "hour"), ("h", 6, "six hours"), ("D", 1, "day"), ("D", 7, "week"), ("M", 1, "month")),
    *(("M", 3, "quarter"), ("Y", 1, "year"), ("Y", 10, "decade"), ("Y", 100, "century"), ("Y", 1000, "millennium")),
)


class Periods(NamedTuple):
    name: str  # of one, such as "week"
    starts: NDArray[np.datetime64]  # one more than there are periods
    counts: NDArray[np.int64]  # answers × periods
    outside: int  # documents whose dates lie far before or after the others


def periods(timeline: Timeline, answers: Sequence[Any]) -> Periods | None:
    """None if the dates fall into fewer than two."""
    if not timeline.counts:
        return None
    dated = timeline.counts.total()
    most = min(_MOST_PERIODS, max(_FEWEST_PERIODS, dated // _DOCUMENTS_IN_PERIOD))
    span = _span(timeline)
    for unit, length, name in _LENGTHS:  # noqa: B007
        origin = _FIRST_MONDAY if length == 7 else -1970 if unit == "Y" else 0
        first, last = (span.astype(f"datetime64[{unit}]").astype(np.int64) - origin) // length
        if UNITS.index(unit) >= UNITS.index(timeline.unit) and last - first < most:
            break
    if first == last:
        return None
    row_of = {answer: row for row, answer in enumerate(answers)}
    counts = np.zeros((len(answers), last - first + 1), np.int64)
    for (period, answer), count in timeline.counts_in(unit).items():
        if first <= (column := (period - origin) // length) <= last:
            counts[row_of[answer], column - first] += count
    starts = (np.arange(first, last + 2) * length + origin).astype(f"datetime64[{unit}]")
    return Periods(name, starts, counts, dated - int(counts.sum()))


def _span(timeline: Timeline) -> NDArray[np.datetime64]:
    """The first and last date to show. A tail is left out if it is longer than all that lies between the tails."""
    totals: Counter[int] = Counter()
    for (period, _), count in timeline.counts.items():
        totals[period] += count
    dates = np.array(sorted(totals))
    cumulative = np.cumsum([totals[date] for date in dates.tolist()])
    tail = max(1, int(_TAIL * cumulative[-1])) if cumulative[-1] >= _DOCUMENTS_IN_PERIOD else 0
    low, high = dates[np.searchsorted(cumulative, [tail + 1, cumulative[-1] - tail])]
    near = dates[(dates >= low - (high - low)) & (dates <= high + (high - low))]
    return np.asarray(near[[0, -1]].astype(f"datetime64[{timeline.unit}]"))
