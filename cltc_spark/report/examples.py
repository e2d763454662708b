"""The example documents that the page shows for each class or cluster."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from cltc_spark.models.protocol import Model
from cltc_spark.output.stats import RunStats
from cltc_spark.report.documents import Document, Row, documents
from cltc_spark.report.groups import Group, is_clusterer
from cltc_spark.report.ids import ShortIds

_MOST_AND_LEAST_CONFIDENT, _TYPICAL = 3, 6


def examples(
    stats: RunStats, model: Model, groups: Sequence[Group], ids: ShortIds
) -> dict[Any, dict[str, list[Document]]]:
    """The examples by answer, and then by heading. No document is under two headings."""
    answers = [group.answer for group in groups]
    highest, lowest = (_by_answer(table, model, answers) for table in (stats.highest, stats.lowest))
    chosen: dict[Any, dict[str, list[Row]]] = {}
    for group in groups:
        best, worst = highest[group.answer], lowest[group.answer]
        if is_clusterer(model):
            chosen[group.answer] = {"Typical documents": _by_language_share(best, group.languages, _TYPICAL)}
        else:
            count = max(_MOST_AND_LEAST_CONFIDENT, len(group.words))
            half = (len(best) + 1) // 2  # a small class must have some left for the second list
            most = _by_language_share(best, group.languages, min(count, half))
            least = _by_language_share([row for row in worst if row not in most], group.languages, count)
            chosen[group.answer] = {"Most confident": most, "Least confident": least}
    rows = [row for lists in chosen.values() for rows in lists.values() for row in rows]
    shown = iter(documents(rows, model, ids, brief=True))
    return {
        answer: {heading: [next(shown) for _ in rows] for heading, rows in lists.items()}
        for answer, lists in chosen.items()
    }


def _by_answer(table: pa.Table | None, model: Model, answers: Sequence[Any]) -> dict[Any, list[Row]]:
    found: dict[Any, list[Row]] = defaultdict(list)
    if table is not None:
        column = table[model.answer_column]
        for row in table.filter(pc.is_in(column, pa.array(answers, column.type))).to_pylist():
            found[row[model.answer_column]].append(row)
    return found


def _by_language_share(ranked: Sequence[Row], sizes: Mapping[str, int], count: int) -> list[Row]:
    """The best `count`, with places for each language in proportion to its documents, by Sainte-Laguë's method.

    A language's n-th row, counted from 0, has the priority size / (2n + 1). Within a language, `ranked` is in order.
    """
    seen: Counter[str] = Counter()
    priorities = []
    for row in ranked:
        priorities.append(sizes[row["lang"]] / (2 * seen[row["lang"]] + 1))
        seen[row["lang"]] += 1
    return [ranked[place] for place in sorted(range(len(ranked)), key=lambda place: -priorities[place])[:count]]
