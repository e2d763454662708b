"""All of a job's lexicons as one matrix of weights, between the terms of the pivot language and those of the others.

An entry pairs a headword with a gloss, which is a word or phrase of the pivot.
"""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.bridge.lexicon.entries import Entries
from cltc_spark.bridge.lexicon.terms import LexiconTerms, gloss_terms, headword_terms
from cltc_spark.bridge.lexicon.variants import Variant, english_variants, with_variant_headwords
from cltc_spark.maths.arrays import TINY, Floats, Integers, for_each_entry, scaled_rows
from cltc_spark.maths.ranking import kept_entries
from cltc_spark.text.cutting import CUT_LETTER
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.stems import stemmer, stop_words
from cltc_spark.text.tokens import hash_of
from cltc_spark.text.words import Analyzer


@dataclass(frozen=True)
class Definitions:
    """The entries of all the files, in their order and as they are spelled. Glosses are chosen from these."""

    of_headwords: sparse.csr_array  # headwords × entries: 1 where the entry's headword is just that term
    terms: sparse.csr_array  # entries × glosses: 1 where the entry's gloss has the term
    words: pa.Array
    phrases: list[str]
    shares: Floats  # p(e) in `Lexicon.build`
    in_glossary: NDArray[np.bool_]
    is_surname: NDArray[np.bool_]  # for each headword, whether a file says that it is one, among other things


@dataclass(frozen=True)
class Lexicon:
    headwords: LexiconTerms  # of every language but the pivot
    glosses: LexiconTerms  # of the pivot
    weights: sparse.csr_array  # headwords × glosses: L in `build`
    one_to_one: sparse.csr_array  # the same shape: nonzero where an entry has just these two terms
    definitions: Definitions
    readings: sparse.csr_array  # glosses × glosses: R in `_with_variants`. Most rows have only a 1 on the diagonal
    # Whether compounds such as German's are split. Not with word pairs of two languages, whose results are to stay.
    splits_alphabetic: bool
    text: TextSettings  # which made its terms

    @classmethod
    def build(cls, files: Sequence[Entries], text: TextSettings) -> Self:
        """L[h,g] = Σ_e p(e) / (|H_e| |G_e|), over the entries e with h in H_e and g in G_e.

        H_e and G_e are the terms of the entry's headword and gloss. p(e) is its share of the weight of its file's
        entries for that headword, so each file adds at most 1 for a headword as it spells it. With equal weights and
        single words, L[h,g] is the uniform translation probability P(g|h). The split over a phrase's terms is this
        project's own.

        The files' glosses are all in the pivot.
        """
        pivot, analyzer = files[0].languages[1], Analyzer(text)
        files = sorted(files, key=lambda entries: entries.languages[0])
        if text.repairs:
            files = [with_variant_headwords(entries, text.stemmer) for entries in files]
        words: dict[str, list[str]] = {}
        for entries in files:
            words.setdefault(entries.languages[0], []).extend(entries.words)
        by_language = [headword_terms(analyzer, words[language], language) for language in words]
        headwords = LexiconTerms.joined([terms for terms, _ in by_language])
        entry_headwords = sparse.block_diag([matrix for _, matrix in by_language], "csr")
        headword_sizes = np.diff(entry_headwords.indptr)
        entry_headwords = _without_idioms(entry_headwords, headwords, files)
        phrases = [gloss for entries in files for gloss in entries.glosses]
        glosses, entry_glosses = gloss_terms(analyzer, phrases, pivot)

        term_pairs = headword_sizes * np.diff(entry_glosses.indptr)  # |H_e| |G_e|
        shares = np.concatenate([entries.shares() for entries in files])
        pair_weights = shares / np.maximum(1, term_pairs)
        headword_entries = entry_headwords.T.tocsr()
        weights = headword_entries @ (sparse.diags_array(pair_weights.astype(np.float32)) @ entry_glosses)
        one_to_one = headword_entries @ (sparse.diags_array((term_pairs == 1).astype(np.float32)) @ entry_glosses)
        surnames = [hash_of(entries.languages[0], word) for entries in files for word in entries.surnames]
        definitions = Definitions(
            kept_entries(headword_entries, headword_sizes[headword_entries.indices] == 1),
            entry_glosses,
            pa.array([word for entries in files for word in entries.words], pa.string()),
            phrases,
            shares,
            np.repeat([entries.is_glossary for entries in files], [len(entries.words) for entries in files]),
            np.isin(headwords.keys, np.array(surnames, np.uint64)),
        )

        variants = english_variants(glosses.words, text.stemmer) if text.repairs and pivot == "en" else []
        glosses, readings = _with_variants(glosses, weights.sum(axis=0), variants, text)
        for matrix in (weights, one_to_one):
            matrix.resize(len(headwords.keys), len(glosses.keys))
        entry_glosses.resize(len(phrases), len(glosses.keys))
        splits_alphabetic = len(words) > 1 or any(entries.has_idioms for entries in files)
        return cls(headwords, glosses, weights, one_to_one, definitions, readings, splits_alphabetic, text)

    @property
    def pivot(self) -> str:
        return next(iter(self.glosses.spans))

    @property
    def languages(self) -> tuple[str, ...]:
        return tuple(sorted([self.pivot, *self.headwords.spans]))

    @property
    def is_bilingual(self) -> bool:
        return len(self.languages) == 2

    @property
    def usual_reader(self) -> str:
        """The language for glosses, where nothing shows which one the user reads."""
        return "en" if "en" in self.languages else self.pivot

    def spellings(self, terms: pa.ChunkedArray) -> tuple[Integers, int]:
        """Numbers terms of any language by their spelling, and counts the numbers. A gloss term keeps its place."""
        numbered = pa.concat_arrays([pa.array(self.glosses.terms, pa.string()), *terms.chunks]).dictionary_encode()
        return np.asarray(numbered.indices)[len(self.glosses.terms) :], len(numbered.dictionary)

    @functools.cached_property
    def variant_weights(self) -> sparse.csr_array:
        """L max(R, I)ᵀ: the weights, in which a variant keeps its own and gets its share of those of its bases."""
        identity = sparse.eye_array(len(self.glosses.keys), dtype=np.float32, format="csr")
        return (self.weights @ self.readings.maximum(identity).T).tocsr()


def _without_idioms(
    entry_headwords: sparse.csr_array, headwords: LexiconTerms, files: Sequence[Entries]
) -> sparse.csr_array:
    """Entries × headwords, less a dictionary's phrases for each term that has an entry of its own.

    A common word is in hundreds of them, whose glosses would swamp its own.
    """
    if not any(entries.has_idioms for entries in files):
        return entry_headwords
    in_dictionary = np.repeat([entries.has_idioms for entries in files], [len(entries.words) for entries in files])
    terms = set(headwords.terms)
    # A phrase may have just one term, as the others are stop words or numbers.
    is_word = [
        word.removesuffix("ー") in terms or word in terms if CUT_LETTER.search(word) else " " not in word
        for entries in files
        for word in entries.words
    ]
    is_single = (np.diff(entry_headwords.indptr) == 1) & is_word
    has_own = is_single @ entry_headwords > 0
    is_idiom = for_each_entry(entry_headwords, in_dictionary & ~is_single)
    return kept_entries(entry_headwords, ~(is_idiom & has_own[entry_headwords.indices]))


def _with_variants(
    glosses: LexiconTerms, totals: Floats, variants: list[Variant], text: TextSettings
) -> tuple[LexiconTerms, sparse.csr_array]:
    """The gloss terms, followed by the variants that they lack, and R[t,g]: the chance that the term t means g.

    R[t,g] ∝ totals[g] for g = t, and totals[g] × the variant's weight for a base g of t. `totals` is each gloss term's
    weight in the whole lexicon. A variant of a stop word, such as "knew", is a term that needs no translation.
    """
    [language] = glosses.spans
    places = {term: place for place, term in enumerate(glosses.terms)}
    ignored = set(map(stemmer(language, text.stemmer), stop_words(language)))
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

    keys = np.append(glosses.keys, np.array([hash_of(language, term) for term in new], np.uint64))
    return LexiconTerms.of(language, keys, [*glosses.words, *new.values()], [*glosses.terms, *new]), readings
