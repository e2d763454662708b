"""`--classes`: a table of class names and their keywords, or a filled-in topics.csv."""

import re

from cltc_spark.corpus.counts import MAX_CLASSES
from cltc_spark.corpus.keywords import Phrase
from cltc_spark.errors import UserError
from cltc_spark.ingest.small_tables import SmallTable
from cltc_spark.readers.records import Record, Schema
from cltc_spark.readers.spreadsheets import unescape_formula
from cltc_spark.text.labels import label_key

TOPIC_COLUMNS = {"id": "cluster", "label": "name"}  # of topics.csv, by the field that they are read into
_ADVICE = "give the header `label,keywords`, and put a class's keywords in one cell, separated by `;`"


def read_classes(table: SmallTable, other_label: str | None = None) -> list[Phrase]:
    """Each class's name, and then its keywords. Rows with one label are one class."""
    is_topics = not table.first_column("label") and table.first_column("name", beside=TOPIC_COLUMNS)
    names = TOPIC_COLUMNS if is_topics else {}
    columns = keyword_columns(table, names)
    classes: dict[str, list[Phrase]] = {}
    schema = Schema(names | columns, ("label",), _ADVICE)
    for record in table.records(schema):
        keywords = keywords_of(record, columns)
        if record.label is None:
            if keywords and not is_topics:
                raise UserError(f"{table.name}, row {record.number} has keywords but no label: name its class")
            continue
        name = topic_name(record.label) if is_topics else record.label.strip()
        phrases = classes.setdefault(label_key(name), [Phrase(name, name, is_keyword=False)])
        phrases += [Phrase(phrases[0].label, text, is_keyword=True) for text in keywords]
    if not classes:
        raise UserError(f"{table.name} names no class: {'fill in its `name` column' if is_topics else _ADVICE}")
    if len(classes) > MAX_CLASSES:
        raise UserError(f"{table.name} has over {MAX_CLASSES} classes: merge some")
    # People list the other label among their classes. Without keywords it is no class, only the name for strays.
    if other_label is not None and len(classes.get(label_key(other_label), ())) == 1:
        del classes[label_key(other_label)]
    return [phrase for key in sorted(classes) for phrase in dict.fromkeys(classes[key])]


def keyword_columns(table: SmallTable, beside: dict[str, str]) -> dict[str, str]:
    """The table's columns of keywords, by the field of a `Record` that they are read into."""
    found = {
        "text": table.first_column("keywords", "keyword", "key words", beside=beside),
        "title": table.first_column("foreign_keywords", beside=beside),
    }
    return {field: column for field, column in found.items() if column}


def keywords_of(record: Record, columns: dict[str, str]) -> list[str]:
    return [keyword for field in columns for keyword in _split(unescape_formula(getattr(record, field) or ""))]


def topic_name(cell: str) -> str:
    return " ".join(unescape_formula(cell.strip()).split())


def _split(cell: str) -> list[str]:
    """A cell's keywords. If it has a semicolon, a comma is part of a keyword, as in "Washington, D.C."."""
    separators = "[;；、，|\r\n]" if ";" in cell else "[,；、，|\r\n]"
    return [text for part in re.split(separators, cell) if (text := " ".join(part.split()))]
