"""The columns of an export: what each holds, and what it means to a reader."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cltc_spark.export.cells import plain
from cltc_spark.export.stored_table import StoredTable
from cltc_spark.ingest.segmenting import EXCERPT_CHARACTERS
from cltc_spark.output.record import RunRecord
from cltc_spark.readers.columns import folded_name
from cltc_spark.report.display import language_name
from cltc_spark.report.review import excerpt_of, gloss_cells
from cltc_spark.text.vocabulary import Vocabulary

CORRECT_LABEL = "correct_label"
_RENAMED = "input_"  # as in the result tables


@dataclass(frozen=True)
class Column:
    name: str
    meaning: str
    width: int = 14  # in characters
    source: str | Callable[[pa.Table], Any] | None = None  # a stored column, by default that of its name
    number_format: str | None = None
    is_kept: bool = False

    def values(self, rows: pa.Table) -> pa.Array:
        found = self.source(rows) if callable(self.source) else rows[self.source or self.name]
        return plain(found.combine_chunks() if isinstance(found, pa.ChunkedArray) else found, is_id=self.name == "id")


@dataclass(frozen=True)
class Glossing:
    vocabulary: Vocabulary | None  # None without a model
    as_written: str | None  # the language whose documents need no translation


_ID = Column("id", "The document's id, from the input.", 24)
_TITLE = Column("title", "The document's title.", 30)
_URL = Column("url", "The address of the page.", 30)
_SOURCE = Column("source", "The file that was read.", 30)


def document_columns(record: RunRecord, table: StoredTable, glossing: Glossing) -> list[Column]:
    stored = table.schema.names
    text = "text" if record.table == "documents" else "excerpt"
    content = [_TITLE]
    if text in stored:  # a run of release 0.1.0 has no excerpt
        content.append(Column(text, "The main text." if text == "text" else "The start of the text.", 45))
    if glossing.vocabulary is not None:
        about = "The title and the start of the text, word by word from a dictionary. It shows the subject, no more."
        content.append(Column("gloss", about, 60, partial(_glosses, glossing=glossing, text=text)))
    if record.table == "predictions":
        answers = _label_columns()
    elif record.table == "assignments":
        answers = _cluster_columns(record.topic_names, stored)
    else:
        answers = [Column("label", "The label that the input gave, or the name of the document's folder.")]
    if "evidence" in stored:
        about = "The words that spoke most for the label or topic, the strongest first, with their translations."
        content.append(Column("deciding_words", about, 60, partial(_deciding_words, as_written=glossing.as_written)))
    language = Column("language", "The language of the text.", 11, partial(_looked_up, "lang", language_name))
    before, after = [_ID, *answers, *content, language], [_URL, _SOURCE]
    if record.table == "predictions" and "reviewed" in stored:
        after.insert(0, Column("reviewed", "Whether a person gave the label.", 11))
    kept = table.columns_after("pair_id" if record.table == "documents" else "excerpt")
    return [*before, *_kept_columns(table, kept, [*before, *after]), *after]


def reject_columns(table: StoredTable, beside: Iterable[Column]) -> list[Column]:
    """No kept column gets a name of those `beside` it, or `--reviewed` could take it for corrections."""
    own = [
        _ID,
        Column("reason", "Why the record has no result.", 36),
        Column("role", "Whether the record is from the input or from the labelled documents.", 10),
        _SOURCE,
        Column("record", "The record's line or row in its file.", 10),
    ]
    taken = [*own, *(column for column in beside if not column.is_kept)]
    return [*own, *_kept_columns(table, table.columns_after("record"), taken)]


def presented(columns: Sequence[Column], rows: pa.Table) -> pa.Table:
    return pa.table([column.values(rows) for column in columns], [column.name for column in columns])


def _label_columns() -> list[Column]:
    confidence = partial(_rounded, "confidence")
    return [
        Column("label", "The class that the model chose.", 16),
        Column("confidence", "How sure the model is of the label, from 0 to 1.", 13, confidence, "0.00"),
        Column("runner_up", "The next likeliest class.", 16, _runner_up),
        Column(
            CORRECT_LABEL,
            "For you to fill in where you know the right label. Give the saved file to `cltc classify --reviewed`.",
            16,
            lambda rows: pa.nulls(len(rows), pa.string()),
        ),
    ]


def _cluster_columns(names: Mapping[str, str], stored: Sequence[str]) -> list[Column]:
    name = partial(_looked_up, "cluster", lambda cluster: names.get(str(cluster)))
    similarity = partial(_rounded, "similarity")
    columns = [
        Column("cluster", "The number of the topic that the document was put in.", 10),
        Column("cluster_name", "The name that the topic was given, or else its main keywords.", 36, name),
        Column("similarity", "How typical the document is of its topic. Higher is closer.", 12, similarity, "0.00"),
    ]
    later = [  # a run of release 0.1.0 lacks these
        Column("runner_up", "The topic that fits second best.", 11),
        Column("outlier", "Whether the document fits no topic. It then has the nearest one.", 10),
        Column("broad_name", "The main keywords of the broad topic that the topic is part of.", 28),
    ]
    return [*columns, *(column for column in later if column.name in stored)]


def _kept_columns(table: StoredTable, names: Sequence[str], own: Iterable[Column]) -> list[Column]:
    """Names are compared as the readers compare them, for which "Correct label" is `correct_label`."""
    taken, given = {folded_name(column.name) for column in own}, set(map(folded_name, names))
    columns = []
    for stored in names:
        name = stored
        while folded_name(name) in taken or (name != stored and folded_name(name) in given):
            name = _RENAMED + name
        taken.add(folded_name(name))
        kind = table.schema.field(stored).type
        about = "The document's date." if stored == "date" else f"The input's own column `{stored}`."
        if pa.types.is_timestamp(kind):
            about += " A time that had a zone is in UTC."
        width = max(19 if pa.types.is_timestamp(kind) else 14, min(len(name) + 4, 40))
        columns.append(Column(name, about, width, stored, is_kept=True))
    return columns


def _rounded(name: str, rows: pa.Table) -> pa.Array:
    return pa.array(np.asarray(rows[name], np.float64).round(4))


def _looked_up(name: str, text_of: Callable[[Any], str | None], rows: pa.Table) -> pa.Array:
    encoded = rows[name].combine_chunks().dictionary_encode()
    return pa.array(map(text_of, encoded.dictionary.to_pylist()), pa.string()).take(encoded.indices)


def _runner_up(rows: pa.Table) -> pa.Array:
    """Null where no other label has any probability, as for a reviewed document."""
    maps = rows["probabilities"].combine_chunks()
    if not len(maps):
        return pa.array([], pa.string())
    start, width = maps.offsets[0].as_py(), len(maps[0])  # every row has the same labels in the same order
    labels = maps.keys[start : start + width]
    others = np.array(maps.items[start : start + width * len(maps)]).reshape(-1, width)
    others[np.arange(len(maps)), np.asarray(pc.index_in(rows["label"], labels))] = 0
    return labels.take(pa.array(others.argmax(axis=1), mask=others.max(axis=1) == 0))


def _deciding_words(rows: pa.Table, as_written: str | None) -> pa.Array:
    """Such as "球队 (team) · 比赛 (match)"."""
    evidence = rows["evidence"].combine_chunks()
    entries, lengths = evidence.flatten(), np.asarray(evidence.value_lengths().fill_null(0))
    words, translations = entries.field("word"), entries.field("translation")
    is_foreign = np.repeat(np.asarray(pc.not_equal(rows["lang"], as_written or "")), lengths)
    is_translated = pc.and_(is_foreign, pc.greater(pc.binary_length(translations), 0)).fill_null(False)
    shown = pc.if_else(is_translated, pc.binary_join_element_wise(words, " (", translations, ")", ""), words)
    offsets = np.append(0, lengths.cumsum()).astype(np.int32)
    return pc.binary_join(pa.ListArray.from_arrays(offsets, shown), " · ")


def _glosses(rows: pa.Table, glossing: Glossing, text: str) -> pa.Array:
    assert glossing.vocabulary is not None
    starts = [""] * len(rows)
    if text in rows.column_names:
        starts = pc.utf8_slice_codeunits(rows[text].fill_null(""), 0, EXCERPT_CHARACTERS).to_pylist()
    languages = rows["lang"].to_pylist()
    excerpts = [
        "" if language == glossing.as_written else excerpt_of(title, start)
        for title, start, language in zip(rows["title"].to_pylist(), starts, languages, strict=True)
    ]
    return pa.array(gloss_cells(excerpts, languages, glossing.vocabulary), pa.string())
