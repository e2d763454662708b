"""What the report and the closing summary show of the results."""

from cltc_spark.experiment.plots import direction, grid, learning_curves
from cltc_spark.experiment.tables import distinct, select
from cltc_spark.experiment.tasks import Results
from cltc_spark.phrases import plural
from cltc_spark.report.exhibits import Exhibit, Plot
from cltc_spark.settings import CLASSIFY_METHODS, PAPER_VARIANTS

# Each figure's caption and methods, by the start of its file name.
_FIGURES = {
    "methods": ("The framework and its baselines", ["r-em1", "clmt-em1", "default", "mono", "mt-words", "mt-supplied"]),
    "variants": ("The four variants", [f"r-{variant}" for variant in PAPER_VARIANTS]),
}
_METHOD_ORDER = (*CLASSIFY_METHODS, "mt-words", "mt-supplied")


def classification_exhibit(means: Results) -> Exhibit:
    whole = select(means, training_share=1.0, input_share=1.0)
    directions = [select(whole, source=source) for source in distinct(whole, "source")]
    table = [["method", *(direction(rows[0]) for rows in directions)]]
    for method in sorted(distinct(whole, "method"), key=_METHOD_ORDER.index):
        table.append([method, *(_macro_f1(select(rows, method=method)) for rows in directions)])
    figures = [
        Plot(f"{name}-by-{varied}-size.svg", f"{caption}, by {varied} size", learning_curves(means, methods, varied))
        for name, (caption, methods) in _FIGURES.items()
        for varied in ("training", "input")
    ]
    description = (
        "A quarter of the documents train, and the rest are the input. r- is Wu and Lu's framework, and clmt- its "
        "first stage alone. mono has labels in the input's own language. mt- trains on translated documents. "
        "± and the error bars are one standard deviation."
    )
    title = f"Classification: macro F1 over {plural(whole[0]['splits'], 'split')}"
    return Exhibit("classification", title, description, table, figures)


def clustering_exhibit(cells: Results) -> Exhibit:
    table = [["s", *(f"k = {k}" if k else "cltc" for k in distinct(cells, "dimensions"))]]
    for s in distinct(cells, "top_words"):
        table.append([str(s), *(f"{cell['f_measure']:.3f}" for cell in select(cells, top_words=s))])
    description = (
        "Each text keeps its s best words. cltc clusters those, and Lan and Huang's cltc-lsa first reduces them to "
        "k dimensions. There is one cluster for each class, and the labels serve only to score."
    )
    figure = Plot("grid.svg", "Precision, recall and F-measure over the grid", grid(cells))
    return Exhibit("clustering", "Clustering: F-measure", description, table, [figure])


def _macro_f1(rows: Results) -> str:
    """A table cell from a method's one row. A method that did not run in this direction has none."""
    if not rows:
        return "-"
    mean, deviation = rows[0]["macro_f1"], rows[0]["macro_f1_sd"]
    return f"{mean:.3f}" if deviation is None else f"{mean:.3f} ± {deviation:.3f}"
