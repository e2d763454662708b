"""The layout of the page's bar and column charts. The macros in `parts.html` draw them."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cltc_spark.report.axes import Scale, Tick, round_ticks
from cltc_spark.report.display import clip

_MOST_COLUMNS, _WIDEST_COLUMN = 200, 60
_LEFT, _RIGHT, _TOP, _BOTTOM = 46, 476, 8, 148  # within the `columns` macro's viewBox
_MOST_LABELS, _LABEL_LENGTH = 16, 3  # the x axis has room for this many labels of this many characters


class Bar(NamedTuple):
    name: str
    value: float
    share: float
    width: str  # a percentage of the widest bar


class Column(NamedTuple):
    tooltip: str
    path: str
    area: str  # the chart's whole height, so that a finger can hit a low column
    tick: Tick  # its label is empty where the axis has no room
    highlighted: bool
    filter: Mapping[str, int] | None  # the list's, if the column leads there


class ColumnChart(NamedTuple):
    columns: list[Column]
    y_ticks: list[Tick]
    left_out: int


def bars(values: Mapping[str, float], most: int = 20) -> list[Bar]:
    """A bar for each of the first `most` values, and one for the sum of the rest."""
    items = [(clip(name, 100), value) for name, value in list(values.items())[:most]]
    if rest := list(values.values())[most:]:
        items.append((f"{len(rest):,} more", sum(rest)))
    total = sum(values.values()) or 1
    largest = max((value for _, value in items), default=0) or 1
    return [Bar(name, value, value / total, bar_width(value, largest)) for name, value in items]


def bar_width(value: float, largest: float) -> str:
    return f"{value / largest:.1%}"


def columns(
    points: Sequence[tuple[str, float]], highlighted: str | None = None, filters: Sequence[Mapping[str, int]] = ()
) -> ColumnChart | None:
    """A column for each (name, value), from left to right. The y axis includes zero."""
    points, left_out = points[:_MOST_COLUMNS], len(points[_MOST_COLUMNS:])
    if not points:
        return None
    names, values = zip(*points, strict=True)
    are_counts = all(isinstance(value, int) for value in values)
    ticks = round_ticks(min(0, *values), max(0, *values), intervals=4, least_step=1 if are_counts else 0)
    y = Scale(ticks[0], ticks[-1], _BOTTOM, _TOP)
    x = Scale(0, len(points), _LEFT, min(_RIGHT, _LEFT + _WIDEST_COLUMN * len(points)))
    stride = _label_stride(names)
    drawn = [
        Column(
            tooltip=f"{name}: {_number(value)}",
            path=f"M{x(index + 0.1)} {y(0)}V{y(value)}H{x(index + 0.9)}V{y(0)}z",
            area=f"M{x(index)} {_BOTTOM}V{_TOP}H{x(index + 1)}V{_BOTTOM}z",
            tick=Tick(x(index + 0.5), "" if (index + 1) % stride else name),
            highlighted=name == highlighted,
            filter=filters[index] if filters and value else None,
        )
        for index, (name, value) in enumerate(points)
    ]
    return ColumnChart(drawn, [Tick(y(tick), _number(tick)) for tick in ticks], left_out)


def _label_stride(names: Sequence[str]) -> int:
    """Every n-th column gets a label, where n is 1, 2 or a multiple of 5."""
    relative_length = max(1, max(map(len, names)) / _LABEL_LENGTH)
    stride = math.ceil(len(names) / _MOST_LABELS * relative_length)
    return stride if stride < 3 else 5 * math.ceil(stride / 5)


def _number(value: float) -> str:
    if value >= 1e6:
        return f"{value / 1e6:.3g}M"
    return f"{value:,.0f}" if value >= 1000 else f"{value:.3g}"
