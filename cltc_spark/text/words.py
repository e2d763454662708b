"""Texts to counts of words.

A text is only cut into rough tokens. The costly steps (punctuation, case, stop words, stems) run once for each
distinct token, and a sparse product carries the result back to the documents.
"""

import functools
import unicodedata
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex
import xxhash
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.text.normalise import simplified
from cltc_spark.text.segmenters import chinese_segmenter
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.stems import stemmer, stop_words

MAX_WORD_LENGTH = 40
_REMEMBERED_TOKENS = 300_000
_UNICODE_WORD = regex.compile(r"\b\w.*?\b", regex.WORD)
_JOINERS = regex.compile(r"[._:']")
_HAN = regex.compile(r"\p{Han}")
_FIRST_CJK_CHARACTER = "\u2e80"

WORDS_SCHEMA = pa.schema(
    [("lang", pa.string()), ("word", pa.string()), ("term", pa.string()), ("key", pa.uint64()), ("form", pa.uint64())]
)


class Word(NamedTuple):
    lang: str  # of the document: a Latin name in Chinese text is a Chinese word
    word: str  # as a reader would write it
    term: str  # its stem
    key: int  # hash of the language and the term
    form: int  # hash of the language and the word


class Bags(NamedTuple):
    words: pa.Table  # one Word for each column
    counts: sparse.csr_array  # texts × words


def hash_of(language: str, text: str) -> int:
    return xxhash.xxh3_64_intdigest(f"{language}\t{text}".encode())


class Analyzer:
    """Finds the words of texts that have been through `normalise.clean`."""

    def __init__(self, settings: TextSettings) -> None:
        self._settings = settings
        self._token_words = functools.cache(self._remembering)

    def words(self, text: str, language: str) -> list[Word]:
        """The words of one text, in order."""
        words_of = self._token_words(language)
        return [word for token in self._spaced(text, language).split() for word in words_of(token)]

    def entry(self, phrase: str, language: str) -> list[Word]:
        """The words of a lexicon entry or a stop word, whose Chinese needs no segmenting."""
        words_of = self._token_words(language)
        tokens = (simplified(phrase) if language == "zh" else phrase).split()
        return [word for token in tokens for word in words_of(token)]

    def count(self, texts: Sequence[str], languages: Sequence[str]) -> Bags:
        rows: dict[str, list[int]] = {}
        for row, language in enumerate(languages):
            rows.setdefault(language, []).append(row)
        parts = [self._count([texts[row] for row in rows[language]], language) for language in rows]
        if len(parts) <= 1:
            return parts[0] if parts else self._count([], "und")
        order = np.argsort(np.concatenate(list(rows.values())))
        counts = sparse.block_diag([part.counts for part in parts], format="csr")
        return Bags(pa.concat_tables(part.words for part in parts), counts[order])

    def _count(self, texts: Sequence[str], language: str) -> Bags:
        cut = pc.utf8_split_whitespace(pa.array([self._spaced(text, language) for text in texts], pa.string()))
        tokens = cut.flatten().dictionary_encode()
        found = list(map(self._token_words(language), tokens.dictionary.to_pylist()))
        numbers: dict[Word, int] = {}
        columns = [numbers.setdefault(word, len(numbers)) for words in found for word in words]
        starts = np.cumsum([0, *map(len, found)], dtype=np.int32)
        text_tokens = _ones(tokens.indices.to_numpy(), cut.offsets.to_numpy(), len(found))
        token_words = _ones(np.array(columns, np.int32), starts, len(numbers))
        fields = [list(field) for field in zip(*numbers, strict=True)] or [[] for _ in Word._fields]
        return Bags(pa.table(fields, schema=WORDS_SCHEMA), text_tokens @ token_words)

    def _spaced(self, text: str, language: str) -> str:
        return " ".join(self._segment(simplified(text))) if language == "zh" else text

    @functools.cached_property
    def _segment(self) -> Callable[[str], list[str]]:
        return chinese_segmenter(self._settings.segmenter, self._settings.terms)

    def _remembering(self, language: str) -> Callable[[str], tuple[Word, ...]]:
        return functools.lru_cache(_REMEMBERED_TOKENS)(functools.partial(self._analyse, language))

    def _analyse(self, language: str, token: str) -> tuple[Word, ...]:
        token = unicodedata.normalize("NFKC", token).lower().replace("’", "'")
        if language == "zh" and _HAN.search(token):
            if self._settings.chinese_stop_words and token in stop_words("zh"):
                return ()
            key = hash_of(language, token)
            return (Word(language, token, token, key, key),)
        spoken = "en" if language == "zh" else language
        stop, stem = stop_words(spoken), stemmer(spoken, self._settings.stemmer)
        return tuple(
            Word(language, word, term := stem(word), hash_of(language, term), hash_of(language, word))
            for word in _split(token, stop)
        )


@functools.lru_cache(2)
def analyzer(settings: TextSettings) -> Analyzer:
    """One for each process, as a dictionary takes time to load."""
    return Analyzer(settings)


def _split(token: str, stop: frozenset[str]) -> list[str]:
    if token.isascii() and token.isalpha():
        parts = [token]
    else:
        parts = [part for word in _UNICODE_WORD.findall(token) if word not in stop for part in _JOINERS.split(word)]
    return [
        part
        for part in parts
        if part[:1].isalpha()
        and part not in stop
        and (1 < len(part) <= MAX_WORD_LENGTH or (len(part) == 1 and part >= _FIRST_CJK_CHARACTER))
    ]


def _ones(columns: NDArray[np.int32], starts: NDArray[np.int32], width: int) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(columns), np.int32), columns, starts), shape=(len(starts) - 1, width))
