"""Word-by-word translations of short texts, from a model's own vocabulary."""

import functools
import re
from collections.abc import Sequence

import regex

from cltc_spark.text.normalise import clean
from cltc_spark.text.scripts import script_of
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.spelling import spelling_of
from cltc_spark.text.vocabulary import Vocabulary
from cltc_spark.text.words import analyzer_keeping

_MOST_WORDS = 10
_LONGEST_COPIED = 24  # characters of a name or a number; a longer one is mostly an id
_CACHED_TOKENS = 300_000
_ADDRESS = re.compile(r"https?://[!-~]+")
# A number with its separators, or a word. Unlike in `re`, \w has the vowel signs of Indic scripts and Thai.
_WORD = regex.compile(r"\d+(?:[.,:/-]\d+)*(?:%|\b)|\w+")
_READABLE = regex.compile(r"[\p{Latin}0-9][\p{Latin}0-9.,:/%-]+")


def glosses(texts: Sequence[str], language: str, vocabulary: Vocabulary, most: int = _MOST_WORDS) -> list[list[str]]:
    """For each text, its first `most` words in translation, without repeats.

    Numbers and names in Latin letters stay as they are written. Stop words and other unknown words are left out.
    """
    if language not in vocabulary.languages:
        return [[] for _ in texts]
    glosser = _glosser(vocabulary, language)
    return [glosser.line(text, most) for text in texts]


class _TokenGlosses(dict[str, tuple[str, ...]]):
    """The glosses of one language's tokens. Each token is analysed only when it is first seen."""

    def __init__(self, vocabulary: Vocabulary, language: str) -> None:
        self._language, self._spelling = language, spelling_of(language, TextSettings())
        self._is_latin, self._stem = script_of(language) == "Latn", self._spelling.stemmer()
        table = vocabulary.table.select(["word", "translation"])[vocabulary.span_of(language)].drop_null()
        words, translations = (column.to_pylist() for column in table.columns)
        self._by_word = dict(zip(words, translations, strict=True))
        # The words are stemmed again, as the model's terms may be another stemmer's. The commoner word wins a stem.
        self._by_stem = dict(zip(map(self._stem, reversed(words)), reversed(translations), strict=True))
        self._analyzer = analyzer_keeping(words, language)
        self._stop_words = self._analyzer.stop_words(language)

    def line(self, text: str, most: int) -> list[str]:
        if len(self) > _CACHED_TOKENS:
            self.clear()
        found: dict[str, None] = {}
        for token in self._analyzer.spaced(clean(_ADDRESS.sub(" ", text)), self._language).split():
            for gloss in self[token]:
                found[gloss] = None
            if len(found) >= most:
                break
        return list(found)[:most]

    def __missing__(self, token: str) -> tuple[str, ...]:
        found = self[token] = tuple(filter(None, map(self._of_word, _WORD.findall(token))))
        return found

    def _of_word(self, written: str) -> str | None:
        word = self._spelling.folded(written)
        if word in self._stop_words and not (written.isupper() and len(written) > 1):  # "US" and "IT" are names
            return None
        if translation := self._by_word.get(word) or self._by_stem.get(self._stem(word)):
            # A model of release 0.1.0 has glosses such as "to arrive" and "Beijing, capital of ...".
            return str(translation.partition(", ")[0].removeprefix("to "))
        is_name_or_number = not (self._is_latin and written.islower())
        is_readable = len(written) <= _LONGEST_COPIED and (written.isdigit() or _READABLE.fullmatch(written))
        return written if is_name_or_number and is_readable else None


_glosser = functools.lru_cache(16)(_TokenGlosses)
