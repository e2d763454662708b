"""The translation matrix: a lexicon's weights between the terms of one vocabulary."""

from dataclasses import dataclass, replace
from typing import NotRequired, Self, TypedDict

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.bridge.lexicon.compounds import compound_parts
from cltc_spark.bridge.lexicon.display import Glosser, gloss_languages
from cltc_spark.bridge.lexicon.lexicon import Lexicon
from cltc_spark.bridge.lexicon.links import hub_languages, link_weights
from cltc_spark.bridge.lexicon.senses import Senses
from cltc_spark.maths.arrays import Floats, one_hot_rows, scaled_rows
from cltc_spark.maths.ranking import first_of_groups
from cltc_spark.maths.rows import Rows
from cltc_spark.text.tokens import native_keys
from cltc_spark.text.vocabulary import Vocabulary, merge_columns

_MOST_MISSING_WORDS = 200  # of each language, for a person to translate; set by judgement


class MissingWord(TypedDict):
    word: str
    lang: str
    documents: int
    translation_lang: NotRequired[str]  # the language to translate it into, if the lexicon has more than two


class LexiconCoverage(TypedDict):
    coverage: dict[str, float]  # by language
    missing_words: list[MissingWord]


@dataclass(frozen=True)
class Translation:
    """The vocabulary has all of the lexicon's languages, and may have others."""

    vocabulary: Vocabulary  # with a `translation` column, for people to read
    weights: sparse.csr_array  # vocabulary × vocabulary, with each link once: see `link_weights`
    pairs: sparse.csr_array  # the same shape: 1 where an entry joins a headword, the row, with a term of the pivot
    listed: NDArray[np.bool_]  # whether the lexicon has the term
    parts: sparse.csr_array  # vocabulary × headwords: those within each compound that the lexicon lacks
    hubs: tuple[str, ...]  # the languages that `weights` links with all the others; the pivot is the first
    gloss_language: str  # the reader's
    glossed_in: dict[str, str]  # for each of the lexicon's languages, the language of its `translation`
    senses: Senses  # of the headwords that the terms and their parts are
    lexicon_glosses: list[str | None]  # of the terms. In `vocabulary`, an encoder may have replaced some

    @classmethod
    def between(cls, lexicon: Lexicon, vocabulary: Vocabulary, gloss_language: str | None = None) -> Self:
        """pairs = sign(E L), which is the lexicon as Wu and Lu use it. `weights` are made from E + P.

        L, headwords × vocabulary, is the lexicon's weights for the gloss terms that the vocabulary has.
        E, vocabulary × headwords, is 1 where the term is the headword. P, of that shape, is `parts`.

        A Chinese term of another language's documents is linked only by its spelling.
        """
        size = len(vocabulary)
        headword_columns = vocabulary.index.find(lexicon.headwords.keys)
        gloss_columns = vocabulary.index.find(lexicon.glosses.keys)
        keys = native_keys(vocabulary.table, lexicon.languages)
        listed = np.isin(np.arange(size), np.concatenate([headword_columns, gloss_columns]))
        listed |= np.isin(keys, np.concatenate([lexicon.headwords.keys, lexicon.glosses.keys]))

        is_headword = one_hot_rows(headword_columns, size).T
        parts = compound_parts(lexicon, vocabulary, listed)
        pairs = (is_headword @ merge_columns(lexicon.weights, gloss_columns, size)).tocsr().sign()
        own_parts = scaled_rows(parts, ~vocabulary.is_in([lexicon.pivot]))
        hubs = hub_languages(lexicon, vocabulary)
        weights = link_weights(lexicon, vocabulary, is_headword + own_parts, hubs)

        reader = gloss_language or lexicon.usual_reader
        glossed_in = gloss_languages(lexicon, vocabulary, reader)
        senses = Senses.of(lexicon, vocabulary, keys, parts)
        glosses = Glosser(lexicon, vocabulary, parts, senses).of_all(keys, glossed_in)
        vocabulary = vocabulary.with_glosses(glosses)
        return cls(vocabulary, weights, pairs, listed, parts, hubs, reader, glossed_in, senses, glosses)

    def in_context(self, lexicon: Lexicon, sample: Rows) -> Self:
        """With the glosses that suit these documents. Nothing else changes."""
        vocabulary, keys = self.vocabulary, native_keys(self.vocabulary.table, lexicon.languages)
        senses = self.senses.in_context(lexicon, sample, keys)
        glosses = Glosser(lexicon, vocabulary, self.parts, senses).of_all(keys, self.glossed_in)
        versions = zip(vocabulary.table["translation"].to_pylist(), self.lexicon_glosses, glosses, strict=True)
        shown = [new if current == old else current for current, old, new in versions]
        return replace(self, vocabulary=vocabulary.with_glosses(shown), senses=senses, lexicon_glosses=glosses)

    def coverage(self) -> dict[str, float]:
        """For each of its languages, the share of its running words that the lexicon has."""
        shares = {}
        for language in self.glossed_in:
            span = self.vocabulary.span_of(language)
            occurrences = self.vocabulary.occurrences[span]
            if occurrences.any():
                shares[language] = round(float(np.average(self.listed[span], weights=occurrences)), 4)
        return shares

    def missing_words(self, gains: Floats | None = None) -> list[MissingWord]:
        """The terms that the lexicon lacks, in any of its languages: by `gains`, and then by document frequency."""
        vocabulary = self.vocabulary
        columns = np.flatnonzero(~self.listed & vocabulary.is_in(self.glossed_in))
        # In single precision, so that the order of a sum breaks no tie.
        gain = np.zeros(len(columns)) if gains is None else gains[columns].astype(np.float32)
        ranked = columns[np.lexsort((-vocabulary.documents[columns], -gain))]
        language = vocabulary.language[ranked]
        kept = np.sort(first_of_groups(np.argsort(language, kind="stable"), _MOST_MISSING_WORDS, language))
        missing: list[MissingWord] = (
            vocabulary.table.select(["word", "lang", "documents"]).take(ranked[kept]).to_pylist()
        )
        if len(self.glossed_in) > 2:
            for row in missing:
                row["translation_lang"] = self.glossed_in[row["lang"]]
        return missing

    def summary(self, gains: Floats | None = None) -> LexiconCoverage:
        return {"coverage": self.coverage(), "missing_words": self.missing_words(gains)}
