"""From the words and phrases of a lexicon's entries to terms, as documents have them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.maths.arrays import one_hot_rows
from cltc_spark.text.normalise import clean, simplified
from cltc_spark.text.tokens import hash_of
from cltc_spark.text.vocabulary import merge_columns
from cltc_spark.text.words import Analyzer

_DICTIONARY_JARGON = re.compile(r"\b(?:sb|sth|abbr|lit|fig|esp)\b")


@dataclass(frozen=True)
class LexiconTerms:
    """Terms in parallel lists, ordered by language."""

    spans: dict[str, slice]  # each language's places
    keys: NDArray[np.uint64]
    words: list[str]  # a spelling of each term
    terms: list[str]

    @classmethod
    def of(cls, language: str, keys: NDArray[np.uint64], words: list[str], terms: list[str]) -> Self:
        return cls({language: slice(0, len(keys))}, keys, words, terms)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """The parts have one language each."""
        spans, words, terms = {}, list[str](), list[str]()
        for part in parts:
            [language] = part.spans
            spans[language] = slice(len(terms), len(terms) + len(part.terms))
            words += part.words
            terms += part.terms
        return cls(spans, np.concatenate([part.keys for part in parts]), words, terms)

    def in_language(self, language: str) -> Self:
        span = self.spans[language]
        return self.of(language, self.keys[span], self.words[span], self.terms[span])

    def find(self, keys: NDArray[np.uint64]) -> NDArray[np.int32]:
        """Each key's place, or -1."""
        return np.asarray(pc.index_in(pa.array(keys), pa.array(self.keys)).fill_null(-1))


def headword_terms(analyzer: Analyzer, words: list[str], language: str) -> tuple[LexiconTerms, sparse.csr_array]:
    """As `gloss_terms`, but a Chinese headword is one term and is not segmented."""
    if language != "zh":
        return _analysed(analyzer, words, language)
    encoded = pa.array(chinese_terms(words), pa.string()).dictionary_encode()
    terms = encoded.dictionary.to_pylist()
    keys = np.array([hash_of("zh", term) for term in terms], np.uint64)
    return LexiconTerms.of("zh", keys, terms, terms), one_hot_rows(np.asarray(encoded.indices), len(terms))


def gloss_terms(analyzer: Analyzer, phrases: list[str], language: str) -> tuple[LexiconTerms, sparse.csr_array]:
    """The phrases' terms, and a matrix of phrases × terms with 1 where a phrase has the term."""
    return _analysed(analyzer, _map_joined(phrases, lambda joined: _DICTIONARY_JARGON.sub("", joined)), language)


def chinese_terms(words: list[str]) -> list[str]:
    """Each word as the analyzer spells a Chinese term: simplified, in lower case and without spaces."""
    return _map_joined(words, lambda joined: simplified(clean(joined)).lower().replace(" ", ""))


def _analysed(analyzer: Analyzer, phrases: list[str], language: str) -> tuple[LexiconTerms, sparse.csr_array]:
    words, counts, _ = analyzer.count(phrases, [language] * len(phrases))
    keys, first_word, term_of_word = np.unique(np.asarray(words["key"]), return_index=True, return_inverse=True)
    distinct = words.take(first_word)
    terms = LexiconTerms.of(language, keys, distinct["word"].to_pylist(), distinct["term"].to_pylist())
    return terms, merge_columns(counts, term_of_word, len(keys)).sign()


def _map_joined(phrases: list[str], change: Callable[[str], str]) -> list[str]:
    """Changes all the phrases in one call, as a call for each takes ten times as long."""
    return change("\x1f".join(phrases)).split("\x1f") if phrases else []
