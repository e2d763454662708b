"""The papers' figures as SVG. Text stays text, so it can be edited, and is drawn in the viewer's fonts."""

import io
from collections.abc import Sequence
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from cltc_spark.experiment.tables import distinct, select
from cltc_spark.experiment.tasks import Results
from cltc_spark.report.display import language_name
from cltc_spark.report.summary import MEASURES

_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "cltc",  # the same results give the same bytes
    "font.size": 9,
    "font.sans-serif": ["Arial", "Helvetica", "Liberation Sans", "DejaVu Sans"],
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "lines.markersize": 4.5,
    "lines.linewidth": 1.2,
}
# Okabe and Ito's colours, each with a marker of its own for print.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")
_MARKERS = "os^Dv<>"
_WIDTH = 7.0  # inches: a page's text
_AXES = {
    "training": ("input_share", "Training set used"),
    "input": ("training_share", "Input used"),
}


@matplotlib.rc_context(_STYLE)
def curves(means: Results, methods: Sequence[str], varied: str) -> bytes:
    """F1 in both directions, as the `varied` set ("training" or "input") grows and the other is whole."""
    whole, axis = _AXES[varied]
    means = select(means, **{whole: 1.0})
    figure = Figure(figsize=(_WIDTH, 5.4), layout="constrained")
    panels = figure.subplots(2, 2, sharex="col", sharey=True)
    for column, source in zip(panels.T, distinct(means, "source"), strict=True):
        rows = sorted(select(means, source=source), key=lambda row: row[f"{varied}_share"])
        for panel, measure in zip(column, ("micro_f1", "macro_f1"), strict=True):
            for place, method in enumerate(methods):
                if points := select(rows, method=method):
                    # Side by side, or the error bars would hide one another.
                    steps = [step + 0.035 * (place - (len(methods) - 1) / 2) for step in range(len(points))]
                    values, deviations = ([point[name] or 0 for point in points] for name in (measure, f"{measure}_sd"))
                    panel.errorbar(steps, values, deviations, label=method, elinewidth=0.7, capsize=1.5, **_look(place))
            if panel in panels[:, 0]:
                panel.set_ylabel(MEASURES[measure])
        sizes = select(rows, method="r-d1")
        ticks = [f"{row[f'{varied}_share'] * 100:g}%\n({row[f'{varied}_documents']:,.0f})" for row in sizes]
        column[0].set_title(direction(rows[0]))
        column[1].set_xticks(range(len(ticks)), ticks)
        column[1].set_xlabel(f"{axis} (documents)")
    low, high = panels[0, 0].get_ylim()
    panels[0, 0].set_ylim(max(low, -0.01), min(high, 1.01))
    return _finished(figure)


@matplotlib.rc_context(_STYLE)
def grid(cells: Results) -> bytes:
    figure = Figure(figsize=(_WIDTH, 2.9), layout="constrained")
    panels = figure.subplots(1, 3, sharey=True)
    for panel, measure in zip(panels, ("precision", "recall", "f_measure"), strict=True):
        for place, k in enumerate(distinct(cells, "dimensions")):
            points = select(cells, dimensions=k)
            look = (
                _look(place - 1) | {"label": f"cltc-lsa, k = {k}"} if k else _look(-1) | {"label": "cltc", "ls": "--"}
            )
            panel.plot([point["top_words"] for point in points], [point[measure] for point in points], **look)
        panel.set_title(MEASURES[measure].capitalize())
        panel.set_xticks(distinct(cells, "top_words"))
        panel.set_xlabel("Words kept of each text, s")
    return _finished(figure)


def direction(row: dict[str, Any]) -> str:
    return f"{language_name(row['source'])} → {language_name(row['target'])}"


def _look(place: int) -> dict[str, Any]:
    return {"color": _COLOURS[place % len(_COLOURS)], "marker": _MARKERS[place % len(_MARKERS)]}


def _finished(figure: Figure) -> bytes:
    lines = {
        label: line for panel in figure.axes for line, label in zip(*panel.get_legend_handles_labels(), strict=True)
    }
    figure.legend(lines.values(), lines.keys(), loc="outside lower center", ncols=min(len(lines), 6), columnspacing=1.2)
    file = io.BytesIO()
    figure.savefig(file, format="svg", metadata={"Date": None})
    return file.getvalue()
