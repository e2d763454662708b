"""The data of the page's searchable list, which `templates/list.js` draws."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import orjson
import pyarrow as pa
from markupsafe import Markup

from cltc_spark.models.protocol import Model
from cltc_spark.output.stats import SAMPLE_SIZE, RunStats
from cltc_spark.readers.spreadsheets import FORMULA
from cltc_spark.report.display import clip
from cltc_spark.report.documents import Document, Row, documents
from cltc_spark.report.gold_section import GoldLabels
from cltc_spark.report.groups import Group
from cltc_spark.report.ids import ShortIds

MOST_DOCUMENTS = 4000
_MOST_BYTES = 3_000_000  # with the rest of the page, that still fits in a mail
_MOST_EXTREMES = 600  # the most and the least confident documents of the groups
_LONGEST_WORD = 32


class DocumentList(NamedTuple):
    json: Markup
    places: dict[str, int]  # in the list, by id
    languages: list[str]
    has_dates: bool
    is_whole: bool  # it lacks only the documents that repeat another's text


def document_list(
    stats: RunStats, model: Model, groups: Sequence[Group], gold: GoldLabels, ids: ShortIds
) -> DocumentList:
    rows = _chosen(stats, model)
    review_rank = {key: rank for rank, key in enumerate(stats.picked["id"].to_pylist())} if stats.picked else {}
    group_of = {group.answer: group.rank for group in groups}
    entries, size = [], 0
    for document in documents(rows, model, ids, brief=False):
        row = document.row
        cell = ids.cell(row["id"])
        entry = _text_of(document) | {
            "cell": None if cell == document.id else cell,
            "group": group_of[document.answer],
            "runnerUp": group_of.get(row["runner_up"]),
            "gold": gold.place(row["gold"]),
            "mistake": gold.is_mistake(row["gold"], document.answer) or None,
            "reviewed": row.get("reviewed") or None,
            "outlier": row.get("outlier") or None,
            "broad": row.get("broad_topic"),
            "reviewRank": review_rank.get(row["id"]),
            "subject": row.get("subject"),
        }
        entries.append(_json({key: value for key, value in entry.items() if value is not None}))
        if (size := size + len(entries[-1])) > _MOST_BYTES:
            break
    is_whole = len(entries) == len(rows) < MOST_DOCUMENTS and len(stats.sample or ()) < SAMPLE_SIZE
    rows = rows[: len(entries)]
    shared = {
        "groups": [{"name": group.name, "colour": group.colour, "label": str(group.answer)} for group in groups],
        "gold": [clip(label) for label in gold.labels],
        "formula": FORMULA.pattern,
    }
    text = (_json(shared)[:-1] + b',"documents":[' + b",".join(entries) + b"]}").decode()
    places = {row["id"]: place for place, row in enumerate(rows)}
    languages, has_dates = sorted({row["lang"] for row in rows}), any(row["date"] for row in rows)
    return DocumentList(Markup(text), places, languages, has_dates, is_whole)


def _chosen(stats: RunStats, model: Model) -> list[Row]:
    """Those to review, those with gold labels, some of every group however small, and then the random sample."""
    sample = _rows(stats.sample)
    extremes = _in_turn([*_rows(stats.lowest), *_rows(stats.highest)], model.answer_column)[:_MOST_EXTREMES]
    rows = [*_rows(stats.picked), *_rows(stats.with_gold), *extremes, *sample]
    by_id = {row["id"]: row for row in rows}  # in the first one's place, but the sample's row, which has `subject`
    return list(by_id.values())[:MOST_DOCUMENTS]


def _rows(table: pa.Table | None) -> list[Row]:
    return table.to_pylist() if table else []


def _in_turn(rows: Iterable[Row], column: str) -> list[Row]:
    """The first row of each value of the column, then the second of each, and so on."""
    by_value: dict[Any, list[Row]] = {}
    for row in rows:
        by_value.setdefault(row[column], []).append(row)
    return [row for turn in itertools.zip_longest(*by_value.values()) for row in turn if row]


def _text_of(document: Document) -> dict[str, Any]:
    words = [[word["word"], word["translation"]] for word in document.evidence]
    return {
        "id": document.id,
        "lang": document.lang,
        "title": document.title or None,
        "excerpt": document.excerpt or None,
        "link": document.link,
        "gloss": " · ".join(document.gloss) or None,
        "words": [[clip(text, _LONGEST_WORD) for text in pair if text] for pair in words] or None,
        "score": _rounded_down(document.score),
        "date": document.date and document.date.isoformat(timespec="minutes"),
    }


def _rounded_down(score: float) -> float:
    """So that a document stays in its column of the histogram."""
    return int(score * 1000 + 1e-6) / 1000


def _json(value: object) -> bytes:
    """Without "<", so that no text can end the script element that holds it."""
    return orjson.dumps(value).replace(b"<", b"\\u003c")
