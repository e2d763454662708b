"""A grid of line charts of scores from 0 to 1, as a standalone SVG file. Lengths are in points."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cltc_spark.report.axes import Scale, round_ticks
from cltc_spark.report.templating import render_template

_WIDTH = 7 * 72  # the text width of a paper
_LEFT, _RIGHT, _TOP, _GAP = 42, 6, 20, 16  # round the panels, and between them
_INSET = 12  # from a panel's sides to its first and last x
_LINE_HEIGHT = 12
_LEGEND_KEY = 36  # a legend entry's width without its name


class Point(NamedTuple):
    x: float
    y: float
    error: float = 0  # the error bar's length on each side


class Style(NamedTuple):
    colour: str
    marker: str  # a relative SVG path round the point
    dashed: bool = False


class Series(NamedTuple):
    name: str
    style: Style
    points: Sequence[Point]


class Panel(NamedTuple):
    title: str
    x_label: str
    y_label: str
    x_ticks: Mapping[float, Sequence[str]]  # the lines of each tick's label, by x
    series: Sequence[Series]


class _Frame(NamedTuple):
    """A panel at its place in the figure."""

    panel: Panel
    left: float
    right: float
    x: Scale
    y: Scale
    x_labels: dict[float, Sequence[str]]


# Okabe and Ito's colours, which colour-blind readers can tell apart. The markers do the same in print.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_MARKERS = (
    "m-2.6 0a2.6 2.6 0 1 0 5.2 0a2.6 2.6 0 1 0-5.2 0z",  # circle
    "m-2.4-2.4h4.8v4.8h-4.8z",  # square
    "m0-3.4l3.1 5.6h-6.2z",  # triangle, up
    "m0-3.4l3.4 3.4-3.4 3.4-3.4-3.4z",  # diamond
    "m0 3.4l3.1-5.6h-6.2z",  # triangle, down
    "m-3.4 0l5.6 3.1v-6.2z",  # triangle, left
    "m3.4 0l-5.6 3.1v-6.2z",  # triangle, right
)
BASELINE = Style("#555555", _MARKERS[-1], dashed=True)


def style(index: int) -> Style:
    """Six colours and seven markers give 42 styles before one repeats."""
    return Style(_COLOURS[index % len(_COLOURS)], _MARKERS[index % len(_MARKERS)])


def line_chart(rows: Sequence[Sequence[Panel]], panel_height: float) -> bytes:
    """All panels share the y axis and the legend.

    Only the top row shows its titles, the bottom row its x labels, and the left column its y labels.
    """
    all_series = [series for row in rows for panel in row for series in panel.series if series.points]
    y_ticks = _y_ticks([point for series in all_series for point in series.points])
    frames = []
    for index, row in enumerate(rows):
        top = _TOP + index * (panel_height + _GAP)
        frames.append(_row_frames(row, Scale(min(y_ticks), max(y_ticks), top + panel_height, top)))
    tick_lines = max(len(lines) for panel in rows[-1] for lines in panel.x_ticks.values())
    x_label_y = frames[-1][0].y.start + _LINE_HEIGHT * (tick_lines + 1.3)
    legend = _legend({series.name: series.style for series in all_series}, top=x_label_y + 1.5 * _LINE_HEIGHT)
    return render_template(
        "line_chart.svg",
        width=_WIDTH,
        height=legend[-1].y + _LINE_HEIGHT,
        line_height=_LINE_HEIGHT,
        frames=frames,
        y_ticks=y_ticks,
        x_label_y=x_label_y,
        legend=legend,
    )


def _y_ticks(points: Sequence[Point]) -> dict[float, str]:
    """Labels by value. They span the points and their error bars with a small margin, but never leave 0 to 1."""
    low = max(0, min(point.y - point.error for point in points) - 0.005)
    high = min(1, max(point.y + point.error for point in points) + 0.005)
    ticks = round_ticks(low, high, intervals=8, least_step=0.01)
    decimals = 1 if ticks[1] - ticks[0] > 0.06 else 2
    return {tick: f"{tick:.{decimals}f}" for tick in ticks}


def _row_frames(row: Sequence[Panel], y: Scale) -> list[_Frame]:
    stride = (_WIDTH - _LEFT - _RIGHT + _GAP) / len(row)
    frames = []
    for index, panel in enumerate(row):
        left = _LEFT + index * stride
        right = left + stride - _GAP
        xs = [*panel.x_ticks, *(point.x for series in panel.series for point in series.points)]
        low, high = min(xs), max(xs)
        if len(panel.x_ticks) == 1:  # centre the one tick
            low, high = low - 0.2, high + 0.2
        x = Scale(low, high, left + _INSET, right - _INSET)
        frames.append(_Frame(panel, left, right, x, y, _fitting_labels(panel.x_ticks, x)))
    return frames


def _fitting_labels(ticks: Mapping[float, Sequence[str]], x: Scale) -> dict[float, Sequence[str]]:
    """The ticks without those whose label would touch its neighbour's. The largest x always keeps its label."""
    kept, free_until = {}, math.inf
    for value in sorted(ticks, reverse=True):
        half_width = max(map(_text_width, ticks[value])) / 2 + 2
        if x(value) + half_width <= free_until:
            kept[value], free_until = ticks[value], x(value) - half_width
    return kept


class _LegendEntry(NamedTuple):
    name: str
    style: Style
    x: float
    y: float


def _legend(styles: Mapping[str, Style], top: float) -> list[_LegendEntry]:
    """The entries in centred lines, each as full as the figure's width allows."""
    widths = {name: _LEGEND_KEY + _text_width(name) for name in styles}
    lines: list[list[str]] = [[]]
    for name in styles:
        if sum(widths[other] for other in lines[-1]) + widths[name] > _WIDTH:
            lines.append([])
        lines[-1].append(name)
    entries = []
    for index, line in enumerate(lines):
        x = (_WIDTH - sum(widths[name] for name in line)) / 2
        for name in line:
            entries.append(_LegendEntry(name, styles[name], x, top + index * _LINE_HEIGHT))
            x += widths[name]
    return entries


def _text_width(text: str) -> float:
    """An estimate for 9-point Arial, as the viewer chooses the font."""
    return sum(2.6 if character in " (),-.filrt" else 5.2 for character in text)
