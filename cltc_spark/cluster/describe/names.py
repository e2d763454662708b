"""A cluster's name: its first keywords that tell a subject, in at most two languages."""

from collections.abc import Mapping

import regex

from cltc_spark.cluster.describe.keywords import Keyword
from cltc_spark.text.cutting import CUT_LETTER
from cltc_spark.text.stems import stemmer, stop_words

_NAME_WORDS = 3
_WORD = regex.compile(r"\p{L}\w*")
_COMPOUND = regex.compile(r"\p{L}+(-\p{L}+)+")  # "take-out" tells a subject, though its parts do not


def name_parts(keywords: dict[str, list[Keyword]], documents: Mapping[str, int], reader: str | None) -> dict[str, str]:
    """By language. Of more than two, the reader's is named, and the other one with most documents in the cluster."""
    languages = [language for language, words in keywords.items() if words]
    if len(keywords) > 2:
        languages.sort(key=lambda language: (language != reader, -documents[language]))
        languages = languages[:1] + [language for language in languages[1:2] if documents[language]]
    return {code: _name([str(keyword["word"]) for keyword in keywords[code]], code) for code in languages}


def _name(words: list[str], language: str) -> str:
    """The first words that tell a subject, less those that repeat an earlier one, as "stock market" does "stocks"."""
    stem, ignored = stemmer(language, "snowball"), stop_words(language)
    chosen: dict[str, set[str]] = {}  # each with its stems
    for word in sorted(words, key=lambda word: len(word) == 1):  # one character is mostly a part of a word or a name
        stems = {stem(part) for part in _WORD.findall(word.lower()) if part not in ignored}
        if not stems and _COMPOUND.fullmatch(word):
            stems = {word.lower()}
        if stems and not any(stems & others or _overlap(word, other) for other, others in chosen.items()):
            chosen[word] = stems
    return ", ".join(list(chosen or words)[:_NAME_WORDS])


def _overlap(first: str, second: str) -> bool:
    """Whether one word lies within the other, in a script without spaces."""
    return bool(CUT_LETTER.search(first)) and (first in second or second in first)
