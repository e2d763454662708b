"""`--classes`: a table of class names and their keywords."""

import re

from cltc_spark.corpus.counts import MAX_CLASSES
from cltc_spark.corpus.keywords import Phrase
from cltc_spark.errors import UserError
from cltc_spark.ingest.small_tables import SmallTable
from cltc_spark.readers.records import Schema
from cltc_spark.text.labels import label_key

_ADVICE = "give the header `label,keywords`, and put a class's keywords in one cell, separated by `;`"


def read_classes(table: SmallTable, other_label: str | None = None) -> list[Phrase]:
    """Each class's name, and then its keywords. Rows with one label are one class."""
    keyword_column = table.first_column("keywords", "keyword", "key words")
    classes: dict[str, list[Phrase]] = {}
    schema = Schema({"text": keyword_column} if keyword_column else {}, ("label",), _ADVICE)
    for record in table.records(schema):
        keywords = _split(record.text or "") if keyword_column else []
        if record.label is None:
            if keywords:
                raise UserError(f"{table.name}, row {record.number} has keywords but no label: name its class")
            continue
        name = record.label.strip()
        phrases = classes.setdefault(label_key(name), [Phrase(name, name, is_keyword=False)])
        phrases += [Phrase(phrases[0].label, text, is_keyword=True) for text in keywords]
    if not classes:
        raise UserError(f"{table.name} names no class: {_ADVICE}")
    if len(classes) > MAX_CLASSES:
        raise UserError(f"{table.name} has over {MAX_CLASSES} classes: merge some")
    # People list the other label among their classes. Without keywords it is no class, only the name for strays.
    if other_label is not None and len(classes.get(label_key(other_label), ())) == 1:
        del classes[label_key(other_label)]
    return [phrase for key in sorted(classes) for phrase in dict.fromkeys(classes[key])]


def _split(cell: str) -> list[str]:
    """A cell's keywords. If it has a semicolon, a comma is part of a keyword, as in "Washington, D.C."."""
    separators = "[;；、，|\r\n]" if ";" in cell else "[,；、，|\r\n]"
    return [text for part in re.split(separators, cell) if (text := " ".join(part.split()))]
