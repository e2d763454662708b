"""A lexicon as a matrix of weights between the terms of its two languages.

An entry pairs a headword with a gloss, which is a word or phrase of the other language.
"""

import functools
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.bridge.lexicon.entries import Entries
from cltc_spark.bridge.lexicon.variants import Variant, english_variants, with_variant_headwords
from cltc_spark.maths.arrays import TINY, Floats, one_hot_rows, scaled_rows
from cltc_spark.text.normalise import clean, simplified
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.stems import stemmer, stop_words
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
    readings: sparse.csr_array  # glosses × glosses: R in `_with_variants`. Most rows have only a 1 on the diagonal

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
        if text.repairs:
            files = [with_variant_headwords(entries, text.stemmer) for entries in files]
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
        first_gloss = [phrases[entry] for entry in first_entries.tolist()]

        variants = english_variants(glosses.words, text.stemmer) if text.repairs and gloss_language == "en" else []
        glosses, readings = _with_variants(glosses, weights.sum(axis=0), variants, text)
        for matrix in (weights, one_to_one):
            matrix.resize(len(headwords.keys), len(glosses.keys))
        return cls(headwords, glosses, weights, one_to_one, first_gloss, readings)

    @functools.cached_property
    def variant_weights(self) -> sparse.csr_array:
        """L max(R, I)ᵀ: the weights, in which a variant keeps its own and gets its share of those of its bases."""
        identity = sparse.eye_array(len(self.glosses.keys), dtype=np.float32, format="csr")
        return (self.weights @ self.readings.maximum(identity).T).tocsr()


def _with_variants(
    glosses: LexiconTerms, totals: Floats, variants: list[Variant], text: TextSettings
) -> tuple[LexiconTerms, sparse.csr_array]:
    """The gloss terms, followed by the variants that they lack, and R[t,g]: the chance that the term t means g.

    R[t,g] ∝ totals[g] for g = t, and totals[g] × the variant's weight for a base g of t. `totals` is each gloss term's
    weight in the whole lexicon. A variant of a stop word, such as "knew", is a term that needs no translation.
    """
    places = {term: place for place, term in enumerate(glosses.terms)}
    ignored = set(map(stemmer(glosses.language, text.stemmer), stop_words(glosses.language)))
    usable = [variant for variant in variants if variant.base in places or variant.base in ignored]
    new = {variant.term: variant.word for variant in reversed(usable) if variant.term not in places}
    linked = [variant for variant in usable if variant.base in places]
    places |= {term: place for place, term in enumerate(new, len(places))}

    size = len(places)
    rows = [*range(size), *(places[variant.term] for variant in linked)]
    columns = [*range(size), *(places[variant.base] for variant in linked)]
    priors = np.array([1.0] * size + [variant.weight for variant in linked])
    totals = np.maximum(np.append(totals, np.zeros(len(new))), TINY)
    shares = sparse.csr_array((priors * totals[columns], (rows, columns)), (size, size))
    readings = scaled_rows(shares, 1 / shares.sum(axis=1)).astype(np.float32)

    keys = np.append(glosses.keys, np.array([hash_of(glosses.language, term) for term in new], np.uint64))
    return LexiconTerms(glosses.language, keys, [*glosses.words, *new.values()], [*glosses.terms, *new]), readings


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
