"""The translation matrix: a lexicon's weights between the terms of one vocabulary."""

from dataclasses import dataclass
from typing import Self, TypedDict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.bridge.lexicon.display import displayed_translations
from cltc_spark.bridge.lexicon.lexicon import Lexicon
from cltc_spark.errors import UserError
from cltc_spark.maths.arrays import one_hot_rows, scaled_rows
from cltc_spark.text.segmenters import longest_matches
from cltc_spark.text.tokens import native_keys
from cltc_spark.text.vocabulary import Vocabulary, merge_columns

_CHARACTER_WEIGHT = 0.3  # one character says less about a compound than a longer part does; set by judgement
_MOST_MISSING_WORDS = 200  # of each language, for a person to translate; set by judgement


class MissingWord(TypedDict):
    word: str
    lang: str
    documents: int


class LexiconCoverage(TypedDict):
    coverage: dict[str, float]  # by language
    missing_words: list[MissingWord]


@dataclass(frozen=True)
class Translation:
    """`weights` and `pairs` are vocabulary × vocabulary, with rows in the headwords' language."""

    vocabulary: Vocabulary  # with a `translation` column, for people to read
    weights: sparse.csr_array
    pairs: sparse.csr_array  # 1 where an entry joins two terms
    listed: NDArray[np.bool_]  # whether the lexicon has the term
    parts: sparse.csr_array  # vocabulary × headwords: those within each Chinese term that the lexicon lacks

    @classmethod
    def between(cls, lexicon: Lexicon, vocabulary: Vocabulary) -> Self:
        """pairs = sign(E L) and weights = max((E + P) V, S), where the maximum is elementwise.

        L, headwords × vocabulary, is the lexicon's weights for the gloss terms that the vocabulary has.
        V is the same of its `variant_weights`.
        E, vocabulary × headwords, is 1 where the term is the headword. P, of that shape, is `parts`.
        S, vocabulary × vocabulary, is 1 where a term is spelled alike in both languages.

        `pairs` is the lexicon as Wu and Lu use it. V, P and S are this project's additions. A Chinese term of the
        other language's documents is linked only by S.
        """
        size = len(vocabulary)
        headword_columns = vocabulary.index.find(lexicon.headwords.keys)
        gloss_columns = vocabulary.index.find(lexicon.glosses.keys)
        keys = native_keys(vocabulary.table, vocabulary.languages)
        listed = np.isin(np.arange(size), np.concatenate([headword_columns, gloss_columns]))
        listed |= np.isin(keys, np.concatenate([lexicon.headwords.keys, lexicon.glosses.keys]))

        is_headword = one_hot_rows(headword_columns, size).T
        parts = _compound_parts(lexicon, vocabulary, listed)
        pairs = (is_headword @ merge_columns(lexicon.weights, gloss_columns, size)).tocsr().sign()
        own_parts = scaled_rows(parts, vocabulary.language == vocabulary.languages.index(lexicon.headwords.language))
        weights = (is_headword + own_parts) @ merge_columns(lexicon.variant_weights, gloss_columns, size)
        weights = weights.tocsr().maximum(_same_spellings(lexicon, vocabulary))

        displayed = displayed_translations(lexicon, vocabulary, keys, parts)
        table = vocabulary.table.append_column("translation", pa.array(displayed, pa.string()))
        return cls(Vocabulary(vocabulary.languages, table), weights, pairs, listed, parts)

    def require_matches(self) -> None:
        if not self.pairs.nnz:
            raise UserError(
                "no entry of the lexicon has both its words in the documents: check --lexicon, or give more text"
            )

    def coverage(self) -> dict[str, float]:
        """For each language, the share of its running words that the lexicon has."""
        shares = {}
        for language in self.vocabulary.languages:
            span = self.vocabulary.span_of(language)
            occurrences = self.vocabulary.occurrences[span]
            if occurrences.any():
                shares[language] = round(float(np.average(self.listed[span], weights=occurrences)), 4)
        return shares

    def missing_words(self) -> list[MissingWord]:
        """Each language's terms with the highest document frequency that the lexicon lacks."""
        missing, table = [], self.vocabulary.table.select(["word", "lang", "documents"])
        for language in self.vocabulary.languages:
            missing += table.take(_unlisted(self.vocabulary, self.listed, language)[:_MOST_MISSING_WORDS]).to_pylist()
        return missing

    def summary(self) -> LexiconCoverage:
        return {"coverage": self.coverage(), "missing_words": self.missing_words()}


def _unlisted(vocabulary: Vocabulary, listed: NDArray[np.bool_], language: str) -> NDArray[np.intp]:
    """The columns of a language's terms that the lexicon lacks."""
    span = vocabulary.span_of(language)
    return np.flatnonzero(~listed[span]) + int(span.start)


def _compound_parts(lexicon: Lexicon, vocabulary: Vocabulary, listed: NDArray[np.bool_]) -> sparse.csr_array:
    """P, vocabulary × headwords, for compounds such as 股票市场, which the lexicon has only in parts.

    Each of a compound's n parts weighs 1 / n, times `_CHARACTER_WEIGHT` if it is one character. A row stores its parts
    in reading order.
    """
    columns: list[int] = []
    weights: list[float] = []
    row_lengths = np.zeros(len(vocabulary) + 1, np.int32)
    if lexicon.headwords.language == "zh":
        headwords = {word: place for place, word in enumerate(lexicon.headwords.words)}
        for row in np.flatnonzero(~listed).tolist():
            term = vocabulary.terms[row]
            parts = [] if term.isascii() else list(longest_matches(term, headwords))
            columns += (headwords[part] for part in parts)
            weights += ((_CHARACTER_WEIGHT if len(part) == 1 else 1) / len(parts) for part in parts)
            row_lengths[row + 1] = len(parts)
    arrays = (np.array(weights, np.float32), np.array(columns, np.int32), np.cumsum(row_lengths))
    return sparse.csr_array(arrays, shape=(len(vocabulary), len(lexicon.headwords.words)))


def _same_spellings(lexicon: Lexicon, vocabulary: Vocabulary) -> sparse.csr_array:
    """S, vocabulary × vocabulary. Most of these terms are names, which need no entry."""
    source, target = vocabulary.span_of(lexicon.headwords.language), vocabulary.span_of(lexicon.glosses.language)
    terms = vocabulary.table["term"]
    found = np.asarray(pc.index_in(terms[source], terms[target].combine_chunks()).fill_null(-1))
    rows = np.flatnonzero(found >= 0)
    places = (source.start + rows, target.start + found[rows])
    return sparse.csr_array((np.ones(len(rows), np.float32), places), shape=(len(vocabulary), len(vocabulary)))
