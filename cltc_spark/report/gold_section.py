"""The page's section on gold labels: the scores, the confusion matrix and the mistakes."""

import functools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from cltc_spark.models.protocol import Model
from cltc_spark.output.stats import RunStats
from cltc_spark.report.display import MEASURES
from cltc_spark.report.documents import Document, documents
from cltc_spark.report.groups import Group
from cltc_spark.report.ids import ShortIds
from cltc_spark.text.labels import label_key

_LARGEST_MATRIX = 25  # rows, and columns
_MOST_ROWS = 200  # where the scores by class stand without a matrix
_MOST_MISTAKES = 8
_SHADES = 5  # `page.css` has a class for each


@dataclass(frozen=True)
class GoldLabels:
    """The classes of an evaluation, in the order of its confusion matrix's rows."""

    scores: Mapping[str, Any] | None

    @property
    def labels(self) -> list[str]:
        return list(self.scores["confusion"]["gold"]) if self.scores else []

    def place(self, label: str | None) -> int | None:
        return None if label is None else self._places.get(label_key(label))

    def match(self, place: int) -> str | int:
        """The right answer for a class: its own label, or the cluster that fits it best."""
        assert self.scores is not None
        label: str = self.scores["confusion"]["gold"][place]
        answer: str | int = self.scores["classes"][label].get("cluster", label)
        return answer

    def is_mistake(self, label: str | None, answer: str | int) -> bool:
        place = self.place(label)
        return place is not None and self.match(place) != answer

    @functools.cached_property
    def _places(self) -> dict[str, int]:
        return {label_key(label): place for place, label in enumerate(self.labels)}


class _Cell(NamedTuple):
    """Of the confusion matrix."""

    documents: int
    group: Group | None  # None for a gold label that is no class of the model
    is_match: bool
    shade: int  # 0 for no document, and `_SHADES` for the whole gold class


def gold_section(
    gold: GoldLabels, stats: RunStats, model: Model, groups: Sequence[Group], ids: ShortIds
) -> dict[str, Any] | None:
    """The variables of `gold.html`. A matrix that is too wide gets no columns, and gives way to its largest cells."""
    if (scores := gold.scores) is None:
        return None
    labels, answers, counts = (scores["confusion"][key] for key in ("gold", "answers", "counts"))
    classes, by_answer = scores["classes"], {group.answer: group for group in groups}
    columns = list(range(len(answers))) if len(answers) <= _LARGEST_MATRIX else []
    by_support = sorted(range(len(labels)), key=lambda row: -classes[labels[row]]["support"])
    rows = sorted(by_support[: _LARGEST_MATRIX if columns else _MOST_ROWS])
    if "f_measure" in scores:  # order the clusters by their commonest gold class, so that matches lie on the diagonal
        commonest = np.argmax([counts[row] for row in rows], axis=0)
        columns.sort(key=lambda column: commonest[column])

    def name(answer: str | int) -> str:
        return by_answer[answer].name if answer in by_answer else str(answer)

    def cell(row: int, column: int) -> _Cell:
        count, answer = counts[row][column], answers[column]
        shade = math.ceil(_SHADES * count / max(1, classes[labels[row]]["support"]))
        return _Cell(count, by_answer.get(answer), answer == gold.match(row), shade)

    return {
        "measures": {measure: f"{scores[key]:.3f}" for key, measure in MEASURES.items() if key in scores},
        "columns": [name(answers[column]) for column in columns],
        "rows": [
            {"label": labels[row], "place": row, "cells": [cell(row, column) for column in columns]}
            | classes[labels[row]]
            for row in rows
        ],
        "is_cut": len(rows) < len(labels),
        "confusions": [
            row | {"place": gold.place(row["gold"]), "group": by_answer[row["answer"]]}
            for row in scores["largest_confusions"]
            if row["answer"] in by_answer
        ],
        "mistakes": [(found, by_answer[found.answer]) for found in _surest_mistakes(gold, stats, model, ids)],
    }


def _surest_mistakes(gold: GoldLabels, stats: RunStats, model: Model, ids: ShortIds) -> list[Document]:
    """Of the sampled mistakes, those with the highest scores: no threshold would catch them."""
    rows = stats.with_gold.sort_by([(model.score_column, "descending")]).to_pylist() if stats.with_gold else []
    mistakes = [row for row in rows if gold.is_mistake(row["gold"], row[model.answer_column])]
    return documents(mistakes[:_MOST_MISTAKES], model, ids, brief=True)
