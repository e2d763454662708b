"""The single documents that the page shows."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from markupsafe import Markup

from cltc_spark.models.protocol import Model
from cltc_spark.output.stats import RunStats
from cltc_spark.report.display import clip, link
from cltc_spark.report.glosses import glosses
from cltc_spark.report.groups import PAGE_LANGUAGE, has_topics

_MOST_AND_LEAST_CONFIDENT, _TYPICAL = 3, 6
_LONGEST_HEADLINE, _LONGEST_CHINESE_HEADLINE = 100, 40


@dataclass
class Example:
    id: str
    lang: str
    headline: str
    url: str | None
    link: Markup | None
    score: float
    evidence: Sequence[Mapping[str, Any]]
    gloss: list[str] = field(default_factory=list)


def examples(stats: RunStats, model: Model, answers: Sequence[Any]) -> dict[Any, dict[str, list[Example]]]:
    """By answer, lists with their headings. No document is in two lists."""
    highest, lowest = (_by_answer(table, model, answers) for table in (stats.highest, stats.lowest))
    lists: dict[Any, dict[str, list[Example]]] = {}
    for answer in answers:
        if has_topics(model):
            lists[answer] = {"Typical documents": _alternating(highest[answer], _TYPICAL)}
            continue
        surest = _alternating(highest[answer], min(_MOST_AND_LEAST_CONFIDENT, (len(highest[answer]) + 1) // 2))
        others = [example for example in lowest[answer] if example not in surest]
        lists[answer] = {"Most confident": surest, "Least confident": _alternating(others, _MOST_AND_LEAST_CONFIDENT)}
    _add_glosses([example for found in lists.values() for shown in found.values() for example in shown], model)
    return lists


def headline(row: Mapping[str, Any], longest: int = _LONGEST_HEADLINE) -> str:
    """A document without a title shows the start of its text."""
    if row["title"]:
        return clip(row["title"], longest)
    return clip(
        row["excerpt"] or row["id"], min(longest, _LONGEST_CHINESE_HEADLINE) if row["lang"] == "zh" else longest
    )


def _by_answer(table: pa.Table | None, model: Model, answers: Sequence[Any]) -> dict[Any, list[Example]]:
    found: dict[Any, list[Example]] = {answer: [] for answer in answers}
    if table is not None:
        wanted = ["id", "lang", "title", "excerpt", "url", "evidence", model.answer_column, model.score_column]
        table = table.select([name for name in wanted if name in table.column_names])
        column = table[model.answer_column]
        for row in table.filter(pc.is_in(column, pa.array(answers, column.type))).to_pylist():
            score, evidence, url = row[model.score_column], row.get("evidence") or (), row["url"]
            example = Example(row["id"], row["lang"], headline(row), url, link(url), score, evidence)
            found[row[model.answer_column]].append(example)
    return found


def _alternating(ranked: Sequence[Example], count: int) -> list[Example]:
    """The first of each language in turn. The stats has them by language, and then by rank."""
    by_language = [list(same) for _, same in itertools.groupby(ranked, lambda example: example.lang)]
    return [example for turn in itertools.zip_longest(*by_language) for example in turn if example][:count]


def _add_glosses(shown: Sequence[Example], model: Model) -> None:
    for language in {example.lang for example in shown} - {PAGE_LANGUAGE}:
        foreign = [example for example in shown if example.lang == language]
        found = glosses([example.headline for example in foreign], language, model.vocabulary)
        for example, gloss in zip(foreign, found, strict=True):
            example.gloss = gloss
