"""The page's sections on a model's answers: classes or topics, their documents, and the scores against gold."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from cltc_spark.models.protocol import Model
from cltc_spark.output.record import RunRecord
from cltc_spark.output.stats import RunStats
from cltc_spark.report import charts
from cltc_spark.report.display import MEASURES
from cltc_spark.report.examples import examples
from cltc_spark.report.groups import Group, groups_of, has_topics
from cltc_spark.report.topic_map import topic_map

_MOST_LISTED, _MOST_DETAILED, _MOST_CONFUSED = 200, 40, 25
_SHADES = 5


def answer_sections(record: RunRecord, stats: RunStats, model: Model | None) -> dict[str, Any]:
    if model is None:
        return {"groups": [], "gold": None}
    groups = groups_of(stats, model)
    detailed, topics = groups[:_MOST_DETAILED], has_topics(model)
    return {
        "topics": topics,
        "groups": groups,
        "listed": [(group, *_bar_lengths(group, groups[0].size)) for group in groups[:_MOST_LISTED]],
        "unlisted": groups[_MOST_LISTED:],
        "detailed": detailed,
        "examples": examples(stats, model, [group.answer for group in detailed]),
        "map": topic_map(stats.sample, groups, model.vocabulary.languages) if topics else None,
        "confidence": None if topics else _confidence(stats),
        "gold": _gold(record.evaluation, groups) if record.evaluation else None,
    }


def _bar_lengths(group: Group, largest: int) -> tuple[str, str]:
    """Of all the group's documents, and of those in the first language."""
    return charts.bar_width(group.size, largest), charts.bar_width(next(iter(group.languages.values())), largest)


def _confidence(stats: RunStats) -> charts.ColumnChart | None:
    from cltc_spark.classify.model import CONFIDENCE_BINS  # not for the jobs that have no classifier

    width = 100 // CONFIDENCE_BINS
    return charts.columns([(f"{n * width}+", stats.tally["confidence", n]) for n in range(CONFIDENCE_BINS)])


def _gold(scores: Mapping[str, Any], groups: Sequence[Group]) -> dict[str, Any]:
    """A matrix that is too wide gives way to the largest confusions, and the scores of the largest gold classes."""
    labels, answers = scores["confusion"]["gold"], scores["confusion"]["answers"]
    classes, counts = scores["classes"], scores["confusion"]["counts"]
    rows = _largest([classes[label]["support"] for label in labels])
    columns = list(range(len(answers))) if len(answers) <= _MOST_CONFUSED else []
    if labels != answers:  # topics, which are ordered so that the matches run down the diagonal
        kept = np.array([counts[row] for row in rows])
        columns.sort(key=lambda column: kept[:, column].argmax())
    names = {group.answer: group.name for group in groups}

    def cells(row: int) -> list[tuple[int, str]]:
        own, support = classes[labels[row]].get("cluster", labels[row]), max(1, classes[labels[row]]["support"])
        tones = {column: "match" if answers[column] == own else "stray" for column in columns}
        return [(counts[row][c], f"{tones[c]} s{math.ceil(_SHADES * counts[row][c] / support)}") for c in columns]

    return {
        "measures": {name: f"{scores[key]:.3f}" for key, name in MEASURES.items() if key in scores},
        "columns": [names.get(answers[column], str(answers[column])) for column in columns],
        "rows": [{"label": labels[row], "cells": cells(row), **classes[labels[row]]} for row in rows],
        "is_cut": len(rows) < len(labels),
        "confusions": [
            row | {"answer": names.get(row["answer"], str(row["answer"]))} for row in scores["largest_confusions"]
        ],
    }


def _largest(sizes: Sequence[int]) -> list[int]:
    return sorted(sorted(range(len(sizes)), key=lambda place: -sizes[place])[:_MOST_CONFUSED])
