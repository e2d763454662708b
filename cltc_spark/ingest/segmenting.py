"""Records to blocks: main text, language and words."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, cast

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from cltc_spark.engine.workers import freeze_gc
from cltc_spark.errors import BadRecord
from cltc_spark.ingest.blocks import RECORDS_SCHEMA, Block
from cltc_spark.ingest.kept_columns import kept_array
from cltc_spark.maths.arrays import with_values
from cltc_spark.readers.records import Record, Reject
from cltc_spark.text.declared import languages_of
from cltc_spark.text.mojibake import is_garbled
from cltc_spark.text.normalise import clean, opening
from cltc_spark.text.pages import MAX_TITLE_LENGTH, extract
from cltc_spark.text.residue import without_residue
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.words import Bags, analyzer

BLOCK_RECORDS = 10_000
BLOCK_CHARACTERS = 8_000_000
EXCERPT_CHARACTERS = 200
NO_TEXT = "no text"
GARBLED = "garbled text: wrong or mixed encoding"


def segment(
    items: Iterable[tuple[int, Record | Reject]],
    settings: TextSettings,
    *,
    keep_text: bool = False,
    kept_columns: Sequence[str] = (),
) -> Iterator[Block]:
    """Blocks with one row for each item, in order. An item comes with the place of its file split."""
    rows: list[dict[str, Any]] = []
    characters = 0
    for split, item in items:
        row = _row(item, settings)
        row["split"] = split
        rows.append(row)
        characters += len(row.get("text", ""))
        if item.kept:
            characters += sum(len(cell) for cell in item.kept.values() if isinstance(cell, str))
        if len(rows) == BLOCK_RECORDS or characters >= BLOCK_CHARACTERS:
            yield _block(rows, settings, keep_text, kept_columns)
            rows, characters = [], 0
    if rows:
        yield _block(rows, settings, keep_text, kept_columns)


def _row(item: Record | Reject, settings: TextSettings) -> dict[str, Any]:
    row = item._asdict()
    if isinstance(item, Reject):
        return row
    text, html = row.pop("text"), row.pop("html")
    if text is None and html is not None:
        try:
            title, text = extract(html, cast(Literal["main", "all"], settings.extraction))
        except BadRecord as error:
            return row | {"lang": None, "reason": str(error)}
        row["title"] = item.title or title
    row["title"] = clean((row["title"] or "")[:MAX_TITLE_LENGTH]).strip() or None
    row["text"] = clean(text or "")
    if (not row["text"] or row["text"].isspace()) and (html is not None or not row["title"]):
        row |= {"lang": None, "reason": NO_TEXT}
    elif is_garbled(row["text"] or row["title"] or ""):
        row |= {"lang": None, "reason": GARBLED}
    return row


def _block(rows: list[dict[str, Any]], settings: TextSettings, keep_text: bool, kept_columns: Sequence[str]) -> Block:
    texts = ["" if "reason" in row else _with_title(row) for row in rows]
    if settings.repairs:
        texts = list(map(without_residue, texts))
    languages = languages_of(texts, [row.get("lang") for row in rows], settings.languages)
    bags = analyzer(settings).count(texts, languages, list_terms=keep_text)
    for row, language in zip(rows, languages, strict=True):
        row["lang"] = language
        if not keep_text:
            row["text"] = row.get("text", "")[:EXCERPT_CHARACTERS]
    records = pa.Table.from_pylist(rows, RECORDS_SCHEMA).append_column("fingerprint", pa.array(_fingerprints(bags)))
    if keep_text:
        records = records.append_column("words", bags.terms)
    if settings.opening_bytes:
        openings = [
            opening(text, language, settings.opening_bytes) for text, language in zip(texts, languages, strict=True)
        ]
        records = records.append_column("opening", pa.array(openings, pa.string()))
    if kept_columns:
        records = records.append_column("kept", kept_array([row["kept"] for row in rows], kept_columns))
    bags.counts.data = np.minimum(bags.counts.data, np.iinfo(np.uint16).max).astype(np.uint16)
    freeze_gc()  # now that the segmenter and its tables are loaded
    return Block(records, bags.words, bags.counts)


def _with_title(row: dict[str, Any]) -> str:
    title, text = row["title"], row["text"]
    return str(f"{title}\n{text}" if title and not text.startswith(title) else text)


def _fingerprints(bags: Bags) -> NDArray[np.uint64]:
    """Σ count(word) × hash(word) mod 2⁶⁴: equal for texts with the same words, whatever else they differ in."""
    wide = with_values(bags.counts, bags.counts.data.astype(np.uint64))
    return np.asarray(wide @ np.asarray(bags.words["form"]), np.uint64)
