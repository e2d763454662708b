"""The page's sections on a model's answers: classes or clusters, their documents, and the scores against gold."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from cltc_spark.models.protocol import Model
from cltc_spark.output.record import RunRecord
from cltc_spark.output.stats import RunStats
from cltc_spark.report import charts
from cltc_spark.report.cluster_map import cluster_map
from cltc_spark.report.display import MEASURES
from cltc_spark.report.examples import examples
from cltc_spark.report.groups import MOST_LANGUAGES, Group, groups_of, is_clusterer, page_languages

_MOST_LISTED, _MOST_DETAILED = 200, 40
_LARGEST_MATRIX = 25  # rows, and columns
_SHADES = 5  # `page.css` has a class for each


class _Cell(NamedTuple):
    """Of the confusion matrix."""

    documents: int
    is_match: bool
    shade: int  # 0 for no document, and `_SHADES` for the whole gold class


def answer_sections(record: RunRecord, stats: RunStats, model: Model | None) -> dict[str, Any]:
    """The variables of `groups.html`, `map.html` and `gold.html`."""
    if model is None:
        return {"groups": [], "gold": None}
    groups = groups_of(stats, model)
    detailed, clustered = groups[:_MOST_DETAILED], is_clusterer(model)
    languages = page_languages(stats)
    return {
        "clustered": clustered,
        "groups": groups,
        "listed": [(group, *_bar_widths(group, groups[0].size, languages[0])) for group in groups[:_MOST_LISTED]],
        "result_languages": languages,
        "most_languages": MOST_LANGUAGES,
        "unlisted": groups[_MOST_LISTED:],
        "detailed": detailed,
        "examples": examples(stats, model, detailed),
        "map": cluster_map(stats.sample, groups, languages) if clustered else None,
        "confidence": None if clustered else _confidence_histogram(stats),
        "gold": _gold(record.evaluation, groups, clustered) if record.evaluation else None,
    }


def _bar_widths(group: Group, largest: int, language: str) -> tuple[str, str]:
    """The widths for all the group's documents, and for those in one language."""
    return charts.bar_width(group.size, largest), charts.bar_width(group.languages.get(language, 0), largest)


def _confidence_histogram(stats: RunStats) -> charts.ColumnChart | None:
    from cltc_spark.classify.model import CONFIDENCE_BINS  # jobs without a classifier need not import it

    width = 100 // CONFIDENCE_BINS
    return charts.columns([(f"{n * width}+", stats.tally["confidence", n]) for n in range(CONFIDENCE_BINS)])


def _gold(scores: Mapping[str, Any], groups: Sequence[Group], clustered: bool) -> dict[str, Any]:
    """The scores and the confusion matrix of the largest gold classes.

    A matrix that is too wide gets no columns, and the page then lists the largest confusions.
    """
    labels, answers = scores["confusion"]["gold"], scores["confusion"]["answers"]
    classes, counts = scores["classes"], scores["confusion"]["counts"]
    by_support = sorted(range(len(labels)), key=lambda row: -classes[labels[row]]["support"])
    rows = sorted(by_support[:_LARGEST_MATRIX])
    columns = list(range(len(answers))) if len(answers) <= _LARGEST_MATRIX else []
    if clustered:  # order the clusters by their commonest gold class, so that matches lie along the diagonal
        commonest = np.argmax([counts[row] for row in rows], axis=0)
        columns.sort(key=lambda column: commonest[column])
    names = {group.answer: group.name for group in groups}

    def name(answer: str | int) -> str:
        return names.get(answer, str(answer))

    def cell(row: int, column: int) -> _Cell:
        of_class, documents = classes[labels[row]], counts[row][column]
        match = of_class["cluster"] if clustered else labels[row]
        shade = math.ceil(_SHADES * documents / max(1, of_class["support"]))
        return _Cell(documents, answers[column] == match, shade)

    return {
        "measures": {measure: f"{scores[key]:.3f}" for key, measure in MEASURES.items() if key in scores},
        "columns": [name(answers[column]) for column in columns],
        "rows": [
            {"label": labels[row], "cells": [cell(row, column) for column in columns], **classes[labels[row]]}
            for row in rows
        ],
        "is_cut": len(rows) < len(labels),
        "confusions": [row | {"answer": name(row["answer"])} for row in scores["largest_confusions"]],
    }
