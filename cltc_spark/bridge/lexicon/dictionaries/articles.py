"""From a dictionary's articles, which have headwords and numbered senses, to weighted entries."""

import re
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


def entries_of(articles: Iterable[Article], languages: tuple[str, str]) -> Entries:
    """Sense number n weighs 1 / n, as dictionaries put the commonest first. Its translations share that weight.

    English becomes the glosses, and Chinese the headwords, as only headwords are sought within compounds.
    """
    rows: list[tuple[str, str, float]] = []
    for article in articles:
        senses = [found for sense in article.senses if (found := [one for cell in sense for one in phrases(cell)])]
        for cell, weight in article.headwords.items():
            for word in phrases(cell, most=1):
                for number, sense in enumerate(senses, 1):
                    share = weight / number / len(sense)
                    rows += [(word, gloss, share) for gloss in sense]
    if languages[0] == "en" or languages[1] == "zh":
        languages, rows = languages[::-1], [(gloss, word, weight) for word, gloss, weight in rows]
    # A term shows the gloss of its first entry, which should be the weightiest of its plainest form.
    rows.sort(key=lambda row: (len(row[0]), -row[2]))
    words, glosses = [word for word, _, _ in rows], [gloss for _, gloss, _ in rows]
    return Entries(languages, words, glosses, [weight for _, _, weight in rows], has_idioms=True)


def phrases(cell: str, most: int | None = None) -> list[str]:
    """The alternatives in a cell, without notes. None if there are more than `most`, as in a sentence with commas."""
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
