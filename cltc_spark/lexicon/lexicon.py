"""A lexicon as a matrix of weights between the terms of its two languages.

An entry pairs a headword with a gloss, which is a word or phrase of the other language.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.lexicon.entries import Entries
from cltc_spark.maths.arrays import one_hot_rows
from cltc_spark.text.normalise import clean, simplified
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.tokens import hash_of
from cltc_spark.text.vocabulary import merge_columns
from cltc_spark.text.words import Analyzer

_DICTIONARY_JARGON = re.compile(r"\b(?:sb|sth|abbr|lit|fig|esp)\b")


@dataclass(frozen=True)
class LexiconTerms:
    """The terms of one of the lexicon's languages, in parallel lists."""

    language: str
    keys: NDArray[np.uint64]
    words: list[str]  # a spelling of each term
    terms: list[str]


@dataclass(frozen=True)
class Lexicon:
    headwords: LexiconTerms  # Chinese, if it is one of the languages
    glosses: LexiconTerms
    weights: sparse.csr_array  # headwords × glosses: L in `build`
    one_to_one: sparse.csr_array  # the same shape: nonzero where an entry has just these two terms
    first_gloss: list[str]  # of each headword, as its file spells it

    @classmethod
    def build(cls, files: Sequence[Entries], text: TextSettings) -> Self:
        """L[h,g] = Σ_e p(e) / (|H_e| |G_e|), over the entries e with h in H_e and g in G_e.

        H_e and G_e are the terms of the entry's headword and gloss. p(e) is its share of the weight of its file's
        entries for that headword, so each file adds at most 1 for a headword as it spells it. With equal weights and
        single words, L[h,g] is the uniform translation probability P(g|h). The split over a phrase's terms is this
        project's own.

        The files have the same languages in the same order. `first_gloss` comes from the earliest one.
        """
        headword_language, gloss_language = files[0].languages
        analyzer = Analyzer(text)
        words = [word for entries in files for word in entries.words]
        phrases = [gloss for entries in files for gloss in entries.glosses]
        if headword_language == "zh":
            headwords, entry_headwords = _chinese_headwords(words)
        else:
            headwords, entry_headwords = _analysed(analyzer, words, headword_language)
        without_jargon = _map_joined(phrases, lambda joined: _DICTIONARY_JARGON.sub("", joined))
        glosses, entry_glosses = _analysed(analyzer, without_jargon, gloss_language)

        term_pairs = np.diff(entry_headwords.indptr) * np.diff(entry_glosses.indptr)  # |H_e| |G_e|
        pair_weights = np.concatenate([_entry_shares(entries) for entries in files]) / np.maximum(1, term_pairs)
        headword_entries = entry_headwords.T.tocsr()
        weights = headword_entries @ (sparse.diags_array(pair_weights.astype(np.float32)) @ entry_glosses)
        one_to_one = headword_entries @ (sparse.diags_array((term_pairs == 1).astype(np.float32)) @ entry_glosses)
        first_entries = headword_entries.indices[headword_entries.indptr[:-1]]
        return cls(headwords, glosses, weights, one_to_one, [phrases[entry] for entry in first_entries.tolist()])


def chinese_terms(words: list[str]) -> list[str]:
    """Each word as the analyzer spells a Chinese term: simplified, in lower case and without spaces."""
    return _map_joined(words, lambda joined: simplified(clean(joined)).lower().replace(" ", ""))


def _entry_shares(entries: Entries) -> NDArray[np.float64]:
    """p(e): each entry's weight, divided by the total of the entries with its headword."""
    headword = np.asarray(pa.array(entries.words, pa.string()).dictionary_encode().indices)
    weights = np.array(entries.weights, float)
    totals = np.bincount(headword, weights)[headword]
    return np.asarray(weights / np.maximum(totals, np.finfo(float).tiny))


def _analysed(analyzer: Analyzer, phrases: list[str], language: str) -> tuple[LexiconTerms, sparse.csr_array]:
    """The phrases' terms, and a matrix of phrases × terms with 1 where a phrase has the term."""
    words, counts, _ = analyzer.count(phrases, [language] * len(phrases))
    keys, first_word, term_of_word = np.unique(np.asarray(words["key"]), return_index=True, return_inverse=True)
    distinct = words.take(first_word)
    terms = LexiconTerms(language, keys, distinct["word"].to_pylist(), distinct["term"].to_pylist())
    return terms, merge_columns(counts, term_of_word, len(keys)).sign()


def _chinese_headwords(words: list[str]) -> tuple[LexiconTerms, sparse.csr_array]:
    """As `_analysed`, but a Chinese headword is one term and is not segmented."""
    encoded = pa.array(chinese_terms(words), pa.string()).dictionary_encode()
    terms = encoded.dictionary.to_pylist()
    keys = np.array([hash_of("zh", term) for term in terms], np.uint64)
    return LexiconTerms("zh", keys, terms, terms), one_hot_rows(np.asarray(encoded.indices), len(terms))


def _map_joined(phrases: list[str], change: Callable[[str], str]) -> list[str]:
    """Changes all the phrases in one call, as a call for each takes ten times as long."""
    return change("\x1f".join(phrases)).split("\x1f") if phrases else []
