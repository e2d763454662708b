"""EDICT and EDICT2: lines of `kanji;kanji [reading;reading] /(n) (1) gloss/gloss/(2) gloss/(P)/EntL1234/`."""

import re
from collections.abc import Iterator

from cltc_spark.bridge.lexicon.dictionaries.articles import Article, entries_of, without_notes
from cltc_spark.bridge.lexicon.dictionaries.japanese import japanese_headwords
from cltc_spark.bridge.lexicon.entries import Entries
from cltc_spark.text.scripts import has_kana_or_hangul

_SEARCHED_CHARACTERS = 2**12
_ENTRY = re.compile(r"^(\S+) (?:\[(\S+)\] )?/(.+)/\s*?$", re.MULTILINE)  # the title line starts with a wide space
_NEW_SENSE = re.compile(r"/(?=(?:\([^()]*\) )*\(\d+\) )")
_NUMBER = re.compile(r"/EntL\d+X?$")


def is_edict(text: str) -> bool:
    head = text[:_SEARCHED_CHARACTERS]
    with_kana = sum(has_kana_or_hangul(line[0]) for line in _ENTRY.finditer(head))
    return 2 * with_kana >= max(1, head.count("\n"))


def parse_edict(text: str) -> Entries:
    return entries_of(_articles(text), ("ja", "en"))


def _articles(text: str) -> Iterator[Article]:
    for line in _ENTRY.finditer(text):
        written, readings, definition = line.groups("")
        spellings = [word for word in without_notes(f"{written};{readings}").split(";") if word]
        senses = [without_notes(sense).split("/") for sense in _NEW_SENSE.split(_NUMBER.sub("", definition))]
        yield Article(japanese_headwords(spellings, definition, is_common="(P)" in line[0]), senses)
