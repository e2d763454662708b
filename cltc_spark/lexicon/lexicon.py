"""A lexicon in terms: each headword's weight, shared out over the terms of its glosses."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.lexicon.entries import Entries
from cltc_spark.text.normalise import clean, simplified
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.tokens import hash_of
from cltc_spark.text.vocabulary import merge_columns
from cltc_spark.text.words import Analyzer

_DICTIONARY_JARGON = re.compile(r"\b(?:sb|sth|abbr|lit|fig|esp)\b")


@dataclass(frozen=True)
class Side:
    """The terms of one of the lexicon's languages."""

    language: str
    keys: NDArray[np.uint64]
    words: list[str]
    terms: list[str]


@dataclass(frozen=True)
class Lexicon:
    heads: Side  # Chinese, if it is one of the languages
    glosses: Side
    weights: sparse.csr_array  # heads × glosses; a headword's row sums to at most 1 for each file
    one_to_one: sparse.csr_array  # the same shape: nonzero where one entry pairs just these two terms
    first_gloss: list[str]  # of each head, as its file spells it

    @classmethod
    def build(cls, files: Sequence[Entries], text: TextSettings) -> Self:
        """The files have the same languages in the same order. The earlier ones' glosses are shown first."""
        head_language, gloss_language = files[0].languages
        analyzer = Analyzer(text)
        words = [word for entries in files for word in entries.words]
        phrases = [gloss for entries in files for gloss in entries.glosses]
        heads, in_head = _chinese_side(words) if head_language == "zh" else _side(analyzer, words, head_language)
        glosses, in_gloss = _side(
            analyzer, _each_line(phrases, lambda lines: _DICTIONARY_JARGON.sub("", lines)), gloss_language
        )
        head_terms, gloss_terms = np.diff(in_head.indptr), np.diff(in_gloss.indptr)
        shares = np.concatenate([_shares(entries) for entries in files]) / np.maximum(1, head_terms * gloss_terms)
        single = ((head_terms == 1) & (gloss_terms == 1)).astype(np.float32)
        by_head = in_head.T.tocsr()
        first_entries = by_head.indices[by_head.indptr[:-1]]
        return cls(
            heads,
            glosses,
            by_head @ (sparse.diags_array(shares.astype(np.float32)) @ in_gloss),
            by_head @ (sparse.diags_array(single) @ in_gloss),
            [phrases[entry] for entry in first_entries.tolist()],
        )


def _shares(entries: Entries) -> NDArray[np.float64]:
    """Each entry's share of its headword's weight in this file."""
    headword = np.asarray(pa.array(entries.words, pa.string()).dictionary_encode().indices)
    weights = np.array(entries.weights, float)
    return np.asarray(weights / np.maximum(np.bincount(headword, weights)[headword], np.finfo(float).tiny))


def _side(analyzer: Analyzer, phrases: list[str], language: str) -> tuple[Side, sparse.csr_array]:
    """The terms, and which of them each phrase has."""
    words, counts, _ = analyzer.count(phrases, [language] * len(phrases))
    keys, first, term = np.unique(np.asarray(words["key"]), return_index=True, return_inverse=True)
    side = Side(language, keys, *(words[name].take(first).to_pylist() for name in ("word", "term")))
    return side, merge_columns(counts, term, len(keys)).sign()


def chinese_terms(words: list[str]) -> list[str]:
    return _each_line(words, lambda lines: simplified(clean(lines)).lower().replace(" ", ""))


def _chinese_side(words: list[str]) -> tuple[Side, sparse.csr_array]:
    """A Chinese headword is one term as it stands."""
    encoded = pa.array(chinese_terms(words), pa.string()).dictionary_encode()
    terms = encoded.dictionary.to_pylist()
    keys = np.array([hash_of("zh", term) for term in terms], np.uint64)
    arrays = (np.ones(len(words), np.float32), np.asarray(encoded.indices), np.arange(len(words) + 1))
    return Side("zh", keys, terms, terms), sparse.csr_array(arrays, shape=(len(words), len(terms)))


def _each_line(phrases: list[str], change: Callable[[str], str]) -> list[str]:
    """One call for all the phrases, as a call for each takes ten times as long."""
    return change("\x1f".join(phrases)).split("\x1f") if phrases else []
