"""The geometry of the page's charts. The templates draw them as SVG, so the browser's fonts draw the text."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from cltc_spark.report.display import clip

_MOST_COLUMNS, _MOST_TICKS = 200, 16
_LEFT, _RIGHT, _TOP, _BOTTOM = 46, 476, 8, 148  # within the `columns` macro's viewBox


class Bar(NamedTuple):
    name: str
    value: float
    share: float
    length: str  # against the longest


class Column(NamedTuple):
    hover: str
    box: str  # an SVG path
    middle: str
    tick: str
    marked: bool


class Columns(NamedTuple):
    columns: list[Column]
    levels: list[tuple[str, str]]  # each grid line's height and value
    left_out: int


def bars(values: Mapping[str, float], most: int = 20) -> list[Bar]:
    """In the given order. Those past `most` are summed into one."""
    items = [(clip(name, 100), value) for name, value in list(values.items())[:most]]
    if rest := list(values.values())[most:]:
        items.append((f"{len(rest):,} more", sum(rest)))
    total, longest = sum(values.values()) or 1, max((value for _, value in items), default=0) or 1
    return [Bar(name, value, value / total, length(value / longest)) for name, value in items]


def length(share: float) -> str:
    return f"{100 * share:.1f}%"


def columns(points: Sequence[tuple[str, float]], marked: str | None = None) -> Columns | None:
    """The first points, from left to right, each with its name on the axis."""
    points, left_out = points[:_MOST_COLUMNS], len(points[_MOST_COLUMNS:])
    if not points:
        return None
    levels = _levels([value for _, value in points])
    height = _scale(levels[0], levels[-1], _BOTTOM, _TOP)
    step = min((_RIGHT - _LEFT) / len(points), 60)
    every = math.ceil(len(points) / _MOST_TICKS * max(1, max(len(name) for name, _ in points) / 3))
    every = every if every < 3 else 5 * math.ceil(every / 5)
    drawn = []
    for place, (name, value) in enumerate(points):
        left = _LEFT + step * (place + 0.1)
        box = f"M{left:.1f} {height(0):.1f}V{height(value):.1f}h{0.8 * step:.1f}V{height(0):.1f}z"
        tick = "" if (place + 1) % every else name
        drawn.append(Column(f"{name}: {_number(value)}", box, f"{left + 0.4 * step:.1f}", tick, name == marked))
    return Columns(drawn, [(f"{height(level):.1f}", _number(level)) for level in levels], left_out)


def _scale(low: float, high: float, start: float, end: float) -> Callable[[float], float]:
    return lambda value: start + (value - low) / (high - low) * (end - start)


def _levels(values: Sequence[float]) -> list[float]:
    """Round values that span these and zero. Counts get whole ones."""
    low, high = min(0, *values), max(0, *values)
    rough = (high - low or 1) / 4
    if all(isinstance(value, int) for value in values):
        rough = max(rough, 1)
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    first = math.floor(low / step)
    return [step * place for place in range(first, max(first + 1, math.ceil(high / step)) + 1)]


def _number(value: float) -> str:
    if value >= 1e6:
        return f"{value / 1e6:.3g}M"
    return f"{value:,.0f}" if value >= 1000 else f"{value:.3g}"
