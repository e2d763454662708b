"""The papers' figures as SVG."""

from collections.abc import Mapping, Sequence
from typing import Any

from cltc_spark.experiment.tables import distinct, select
from cltc_spark.experiment.tasks import Results
from cltc_spark.report.display import MEASURES, language_name
from cltc_spark.report.line_chart import BASELINE, Panel, Point, Series, line_chart, style

_DODGE = 0.035  # of the distance between ticks: methods are drawn side by side, so that their error bars all show


def learning_curves(means: Results, methods: Sequence[str], varied: str) -> bytes:
    """Micro and macro F1 in both directions, as the `varied` set ("training" or "input") grows and the other is whole.

    `means` are the rows of the `classification` table. The sizes are evenly spaced along the x axis.
    """
    whole = select(means, input_share=1.0) if varied == "training" else select(means, training_share=1.0)
    directions = [select(whole, source=source) for source in distinct(whole, "source")]
    panels = [
        [_learning_panel(rows, methods, varied, measure) for rows in directions] for measure in ("micro_f1", "macro_f1")
    ]
    return line_chart(panels, panel_height=144)


def _learning_panel(rows: Results, methods: Sequence[str], varied: str, measure: str) -> Panel:
    share = f"{varied}_share"
    rows = sorted(rows, key=lambda row: row[share])
    shares = distinct(rows, share)
    series = []
    for index, method in enumerate(methods):
        offset = _DODGE * (index - (len(methods) - 1) / 2)
        points = [
            Point(shares.index(row[share]) + offset, row[measure], row[f"{measure}_sd"] or 0)
            for row in select(rows, method=method)
        ]
        series.append(Series(method, style(index), points))
    ticks: dict[float, list[str]] = {
        shares.index(row[share]): [f"{row[share] * 100:g}%", f"({row[f'{varied}_documents']:,.0f})"]
        for row in select(rows, method="r-d1")  # `mono` trains on a set of another size
    }
    x_label = "Training set used (documents)" if varied == "training" else "Input used (documents)"
    return Panel(direction(rows[0]), x_label, MEASURES[measure], ticks, series)


def grid(cells: Results) -> bytes:
    """Precision, recall and F-measure against s, with a line for each k. `cells` are the `clustering` table's rows."""
    panels = [_grid_panel(cells, measure) for measure in ("precision", "recall", "f_measure")]
    return line_chart([panels], panel_height=132)


def _grid_panel(cells: Results, measure: str) -> Panel:
    def points(k: int | None) -> list[Point]:
        return [Point(cell["top_words"], cell[measure]) for cell in select(cells, dimensions=k)]

    series = [Series("cltc", BASELINE, points(None))]
    for index, k in enumerate(distinct(select(cells, method="cltc-lsa"), "dimensions")):
        series.append(Series(f"cltc-lsa, k = {k}", style(index), points(k)))
    ticks = {s: [str(s)] for s in distinct(cells, "top_words")}
    return Panel(MEASURES[measure].capitalize(), "Words kept of each text, s", "", ticks, series)


def direction(row: Mapping[str, Any]) -> str:
    return f"{language_name(row['source'])} → {language_name(row['target'])}"
