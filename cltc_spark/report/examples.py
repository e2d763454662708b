"""The example documents that the page shows for each class or cluster."""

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
from cltc_spark.report.groups import MOST_LANGUAGES, Group, is_clusterer, reader_language

_MOST_AND_LEAST_CONFIDENT, _TYPICAL = 3, 6
_LONGEST_HEADLINE, _LONGEST_DENSE_HEADLINE = 100, 40
_DENSE_LANGUAGES = ("ja", "zh")  # whose characters are wide, and each say more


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


def examples(stats: RunStats, model: Model, groups: Sequence[Group]) -> dict[Any, dict[str, list[Example]]]:
    """The examples by answer, and then by heading. No document is under two headings."""
    answers = [group.answer for group in groups]
    highest, lowest = _by_answer(stats.highest, model, answers), _by_answer(stats.lowest, model, answers)
    lists: dict[Any, dict[str, list[Example]]] = {}
    for group in groups:
        answer, languages = group.answer, list(group.languages)
        if is_clusterer(model):
            lists[answer] = {"Typical documents": _interleave_languages(highest[answer], languages, _TYPICAL)}
        else:
            lists[answer] = _most_and_least_confident(highest[answer], lowest[answer], languages)
    _add_glosses([example for found in lists.values() for shown in found.values() for example in shown], model)
    return lists


def headline(row: Mapping[str, Any], longest: int = _LONGEST_HEADLINE) -> str:
    """A document's title or, if it has none, the start of its text."""
    if row["title"]:
        return clip(row["title"], longest)
    if row["lang"] in _DENSE_LANGUAGES:
        longest = min(longest, _LONGEST_DENSE_HEADLINE)
    return clip(row["excerpt"] or row["id"], longest)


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


def _most_and_least_confident(
    highest: Sequence[Example], lowest: Sequence[Example], languages: Sequence[str]
) -> dict[str, list[Example]]:
    half = (len(highest) + 1) // 2  # a small class must have some left for the second list
    count = max(_MOST_AND_LEAST_CONFIDENT, len(languages[:MOST_LANGUAGES]))
    most = _interleave_languages(highest, languages, min(count, half))
    least = _interleave_languages([example for example in lowest if example not in most], languages, count)
    return {"Most confident": most, "Least confident": least}


def _interleave_languages(ranked: Sequence[Example], languages: Sequence[str], count: int) -> list[Example]:
    """The best `count`, taken from each language in turn. Within a language, `ranked` is in order."""
    by_language = [[example for example in ranked if example.lang == language] for language in languages]
    return [example for turn in itertools.zip_longest(*by_language) for example in turn if example][:count]


def _add_glosses(shown: Sequence[Example], model: Model) -> None:
    for language in {example.lang for example in shown} - {reader_language(model)}:
        foreign = [example for example in shown if example.lang == language]
        found = glosses([example.headline for example in foreign], language, model.vocabulary)
        for example, gloss in zip(foreign, found, strict=True):
            example.gloss = gloss
