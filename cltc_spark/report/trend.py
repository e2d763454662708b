"""The classes or clusters over time: a stacked chart of their documents, and a line of each one's share."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cltc_spark.output.timeline import Timeline
from cltc_spark.report.groups import Group
from cltc_spark.report.periods import Periods, periods

_MOST_STACKED, _MOST_LINES = 8, 200
_LINE_WIDTH, _LINE_HEIGHT = 100, 20  # the viewBox of a share's line
# A change is named if it is this many standard errors. Of 200 steady classes, one in ten runs would have one named.
_LEAST_Z = 3.5


class Segment(NamedTuple):
    group: Group | None  # None for all the smaller groups
    documents: int
    top: str  # as percentages of the chart's height
    height: str


class Column(NamedTuple):
    name: str
    first: str  # the first and the last minute or day, as the list's filters take them
    last: str
    segments: list[Segment]


class Line(NamedTuple):
    group: Group
    points: str  # of an SVG polyline, from 0 to the group's own highest share
    earlier: float  # its share of the earlier and of the later half of the dated documents
    later: float
    change: str | None  # "rising" or "falling"


class Trend(NamedTuple):
    period: str
    by_hour: bool
    columns: list[Column]
    tallest: int
    stacked: Sequence[Group]
    lines: list[Line]
    later_from: str  # the name of the later half's first period
    outside: int


def trend(timeline: Timeline, groups: Sequence[Group]) -> Trend | None:
    if (found := periods(timeline, [group.answer for group in groups])) is None:
        return None
    counts, totals = found.counts, found.counts.sum(axis=0)
    by_hour = np.datetime_data(found.starts.dtype)[0] == "h"
    stacked = [group for group in groups[:_MOST_STACKED] if group.size]
    columns = _columns(found, stacked, by_hour=by_hour)
    middle = 1 + int(np.abs(np.cumsum(totals)[:-1] - totals.sum() / 2).argmin())
    lines = [_line(group, row, totals, middle) for group, row in zip(groups[:_MOST_LINES], counts, strict=False)]
    lines = sorted((line for line in lines if line.earlier or line.later), key=_notable_first)
    return Trend(found.name, by_hour, columns, int(totals.max()), stacked, lines, columns[middle].name, found.outside)


def _columns(found: Periods, stacked: Sequence[Group], *, by_hour: bool) -> list[Column]:
    tallest = found.counts.sum(axis=0).max()
    bounds = found.starts.astype("datetime64[m]" if by_hour else "datetime64[D]")
    names = np.datetime_as_string(bounds if by_hour else found.starts)
    columns = []
    for place, counts in enumerate(found.counts.T.tolist()):
        segments, below = [], 0
        for group, count in zip([*stacked, None], [*counts[: len(stacked)], sum(counts[len(stacked) :])], strict=True):
            if count:
                below += count
                segments.append(Segment(group, count, f"{1 - below / tallest:.2%}", f"{count / tallest:.2%}"))
        name = str(names[place]).replace("T", " ")
        columns.append(Column(name, str(bounds[place]), str(bounds[place + 1] - 1), segments))
    return columns


def _line(group: Group, counts: NDArray[np.int64], totals: NDArray[np.int64], middle: int) -> Line:
    """The halves are compared by z = (p₂ - p₁) / √(p (1 - p) (1/n₁ + 1/n₂)), where p is the share in both together."""
    filled = np.flatnonzero(totals)
    by_period = counts[filled] / totals[filled]
    xs, ys = _LINE_WIDTH * filled / (len(totals) - 1), _LINE_HEIGHT * (1 - by_period / max(by_period.max(), 1e-9))
    before, after = int(totals[:middle].sum()), int(totals[middle:].sum())
    earlier, later = int(counts[:middle].sum()) / before, int(counts[middle:].sum()) / after
    both = int(counts.sum()) / (before + after)
    is_clear = abs(later - earlier) > _LEAST_Z * math.sqrt(both * (1 - both) * (1 / before + 1 / after))
    change = ("rising" if later > earlier else "falling") if is_clear else None
    return Line(group, " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(xs, ys, strict=True)), earlier, later, change)


def _notable_first(line: Line) -> float:
    return -abs(line.later - line.earlier) if line.change else 0
