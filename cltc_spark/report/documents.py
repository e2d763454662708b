"""A document as the page shows it, among a group's examples or in the list."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from cltc_spark.ingest.segmenting import EXCERPT_CHARACTERS
from cltc_spark.models.protocol import Model
from cltc_spark.report.display import clip, clip_bytes, link
from cltc_spark.report.glosses import glosses
from cltc_spark.report.groups import reader_language
from cltc_spark.report.ids import ShortIds

Row = Mapping[str, Any]  # of one of the samples in `RunStats`

# Text is measured in UTF-8 bytes, as a Chinese character takes three, and says about as much as three letters.
HEADLINE_BYTES, _TITLE_BYTES, _EXCERPT_BYTES = 120, 300, 330
_GLOSSED_IN_HEADLINE, _GLOSSED_IN_FULL = 10, 25


@dataclass
class Document:
    row: Row
    id: str  # as it is shown
    title: str
    excerpt: str
    link: str | None
    answer: str | int
    score: float
    gloss: list[str] = field(default_factory=list)

    @property
    def lang(self) -> str:
        return str(self.row["lang"])

    @property
    def date(self) -> datetime | None:
        date: datetime | None = self.row["date"]
        return date

    @property
    def evidence(self) -> Sequence[Mapping[str, Any]]:
        return self.row["evidence"] or ()


def documents(rows: Sequence[Row], model: Model, ids: ShortIds, *, brief: bool) -> list[Document]:
    """A `brief` document has only its headline, as its title."""
    found = []
    for row in rows:
        title, excerpt = (headline(row), "") if brief else _title_and_excerpt(row)
        answer, score = row[model.answer_column], row[model.score_column]
        found.append(Document(row, ids.shown(row["id"]), title, excerpt, link(row["url"]), answer, score))
    for language in {document.lang for document in found} - {reader_language(model)}:
        foreign = [document for document in found if document.lang == language]
        texts = [f"{document.title} {document.excerpt}" for document in foreign]
        most = _GLOSSED_IN_HEADLINE if brief else _GLOSSED_IN_FULL
        for document, gloss in zip(foreign, glosses(texts, language, model.vocabulary, most), strict=True):
            document.gloss = gloss
    return found


def headline(row: Row) -> str:
    """A document's title or, if it has none, the start of its text."""
    return clip(row["title"], 100) if row["title"] else clip_bytes(_one_line(row["excerpt"]), HEADLINE_BYTES)


def _title_and_excerpt(row: Row) -> tuple[str, str]:
    title = _one_line(row["title"] or "")
    excerpt = _one_line(row["excerpt"]).removeprefix(title).lstrip()
    if len(row["excerpt"]) == EXCERPT_CHARACTERS:
        excerpt += "…"
    return clip_bytes(title, _TITLE_BYTES), clip_bytes(excerpt, _EXCERPT_BYTES)


def _one_line(text: str) -> str:
    return " ".join(text.split())
