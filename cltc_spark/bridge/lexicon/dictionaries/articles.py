"""From a dictionary's articles, which have headwords and numbered senses, to weighted entries."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cltc_spark.bridge.lexicon.entries import Entries

_NOTE = re.compile(r"\([^()]*\)|（[^（）]*）|\[[^][]*\]|\{[^{}]*\}|<[^<>]*>")
_LABEL = re.compile(r"^(?:\d+[.)]|[а-я]\)|Plural of *:) +")  # such as the number of a sense
_PLACEHOLDER = re.compile(r"\b(?:sb|sth|so|etw|jd[mns]?|jmd[mn]?)\.(?:'s)?/?")  # "somebody" and "something"
_SEPARATOR = re.compile("[,;،؛、，；] *")
_SPELLING = str.maketrans("~_‐", "  -")
_MOST_WORDS = 5  # a longer phrase is an example or an explanation; set by judgement


class Article(NamedTuple):
    headwords: dict[str, float]  # each with its weight against other articles of the same spelling
    senses: Sequence[Sequence[str]]  # the translations of each


class _Row(NamedTuple):
    word: str
    gloss: str
    weight: float
    sense_weight: float
    lead: str  # the first gloss of its sense


def entries_of(articles: Iterable[Article], languages: tuple[str, str]) -> Entries:
    """Sense number n weighs 1 / n, as dictionaries put the commonest first. Its translations share that weight.

    English becomes the glosses, and Chinese the headwords, as only headwords are sought within compounds.
    """
    is_turned = languages[0] == "en" or languages[1] == "zh"
    rows: list[_Row] = []
    for article in articles:
        senses = [found for sense in article.senses if (found := _translations(sense, languages[1]))]
        for cell, weight in article.headwords.items():
            for word, (number, sense) in itertools.product(phrases(cell, most=1), enumerate(senses, 1)):
                pairs = ((gloss, word) if is_turned else (word, gloss) for gloss in sense)
                rows += [
                    _Row(*pair, weight / number / len(sense), weight / number, word if is_turned else sense[0])
                    for pair in pairs
                ]
    # A term shows the gloss of its first entry, which should be the main sense of its plainest form. Between
    # articles of equal weight, the gloss that the dictionary uses more often is the more everyday one.
    uses = Counter(row.gloss for row in rows)
    rows.sort(key=lambda row: (len(row.word), -row.sense_weight, -uses[row.lead]))
    words, glosses, weights = [row.word for row in rows], [row.gloss for row in rows], [row.weight for row in rows]
    return Entries(languages[::-1] if is_turned else languages, words, glosses, weights, has_idioms=True)


def _translations(sense: Sequence[str], language: str) -> list[str]:
    found = [phrase for cell in sense for phrase in phrases(cell)]
    if language != "en":
        return found
    return [phrase.removeprefix("to ") for phrase in found if not phrase.startswith("counter for ")]


def phrases(cell: str, most: int | None = None) -> list[str]:
    """A cell's alternatives, without notes. With more than `most`, it is a sentence with commas, and has none."""
    if cell.isalpha():
        return [cell]
    plain = _PLACEHOLDER.sub("", _LABEL.sub("", without_notes(cell).strip())).translate(_SPELLING)
    parts = [part.split() for part in _SEPARATOR.split(plain)]
    if most and len(parts) > most:
        return []
    found = (" ".join(words).strip(" :.…") for words in parts if len(words) <= _MOST_WORDS)
    return [phrase for phrase in found if any(map(str.isalpha, phrase))]


def without_notes(text: str) -> str:
    """Without what is in brackets of any kind, which may nest."""
    count = 1
    while count:
        text, count = _NOTE.subn("", text)
    return text
