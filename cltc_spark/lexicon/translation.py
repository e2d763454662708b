"""A lexicon laid over a vocabulary."""

from dataclasses import dataclass
from typing import Self, TypedDict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.errors import UserError
from cltc_spark.lexicon.lexicon import Lexicon
from cltc_spark.maths.arrays import one_hot_rows
from cltc_spark.maths.ranking import largest_in_rows
from cltc_spark.text.segmenters import longest_matches
from cltc_spark.text.vocabulary import Vocabulary, merge_columns

_CHARACTER_WEIGHT = 0.3  # one character says less about a word than a longer part does
_SHOWN_LENGTH = 40
_LEAST_SHOWN_WEIGHT = 0.3
MISSING_WORDS = 200


class MissingWord(TypedDict):
    word: str
    lang: str
    documents: int


class LexiconCoverage(TypedDict):
    coverage: dict[str, float]  # by language
    missing_words: list[MissingWord]


@dataclass(frozen=True)
class Translation:
    """`weights` and `pairs` are vocabulary × vocabulary, from the headwords' language to the other."""

    vocabulary: Vocabulary  # with a `translation` column, for people to read
    weights: sparse.csr_array  # entries, parts of Chinese words that have none, and terms that both languages have
    pairs: sparse.csr_array  # 1 where an entry joins two terms: the lexicon as the paper uses it
    listed: NDArray[np.bool_]  # whether the lexicon has the term
    parts: sparse.csr_array  # vocabulary × the lexicon's headwords: those within each Chinese word that it lacks

    @classmethod
    def between(cls, lexicon: Lexicon, vocabulary: Vocabulary) -> Self:
        size = len(vocabulary)
        head_columns, gloss_columns = (vocabulary.index.find(side.keys) for side in (lexicon.heads, lexicon.glosses))
        listed = np.zeros(size + 1, bool)  # -1 lands on the spare place
        listed[head_columns] = listed[gloss_columns] = True
        whole = one_hot_rows(head_columns, size).T
        parts = _parts_of_unlisted(lexicon, vocabulary, listed)
        entries = merge_columns(lexicon.weights, gloss_columns, size)
        pairs = (whole @ entries).tocsr().sign()
        weights = ((whole + parts) @ entries).tocsr().maximum(_shared_terms(lexicon, vocabulary))
        shown = _readable(lexicon, vocabulary, head_columns, gloss_columns, parts)
        table = vocabulary.table.append_column("translation", pa.array(shown, pa.string()))
        return cls(Vocabulary(vocabulary.languages, table), weights, pairs, listed[:size], parts)

    def require_matches(self) -> None:
        if not self.pairs.nnz:
            raise UserError(
                "no entry of the lexicon has both its words in the documents: check --lexicon, or give more text"
            )

    def coverage(self) -> dict[str, float]:
        """For each language, the share of its running words that the lexicon has."""
        occurrences = self.vocabulary.occurrences
        spans = {language: self.vocabulary.span(place) for place, language in enumerate(self.vocabulary.languages)}
        return {
            language: round(float(occurrences[span] @ self.listed[span] / occurrences[span].sum()), 4)
            for language, span in spans.items()
            if occurrences[span].any()
        }

    def missing_words(self) -> list[MissingWord]:
        """Each language's most widespread words that the lexicon lacks."""
        missing, table = [], self.vocabulary.table.select(["word", "lang", "documents"])
        for place in range(len(self.vocabulary.languages)):
            span = self.vocabulary.span(place)
            missing += table.take(span.start + np.flatnonzero(~self.listed[span])[:MISSING_WORDS]).to_pylist()
        return missing

    def summary(self) -> LexiconCoverage:
        return {"coverage": self.coverage(), "missing_words": self.missing_words()}


def _parts_of_unlisted(lexicon: Lexicon, vocabulary: Vocabulary, listed: NDArray[np.bool_]) -> sparse.csr_array:
    """Vocabulary × heads. The segmenter makes compounds, such as 股票市场, whose parts the lexicon has."""
    columns: list[int] = []
    weights: list[float] = []
    lengths = np.zeros(len(vocabulary) + 1, np.int32)
    if lexicon.heads.language == "zh":
        heads = {word: head for head, word in enumerate(lexicon.heads.words)}
        span = vocabulary.span(vocabulary.languages.index("zh"))
        for column in (span.start + np.flatnonzero(~listed[span])).tolist():
            term = vocabulary.terms[column]
            parts = [] if term.isascii() else list(longest_matches(term, heads))
            columns += (heads[part] for part in parts)
            weights += ((_CHARACTER_WEIGHT if len(part) == 1 else 1) / len(parts) for part in parts)
            lengths[column + 1] = len(parts)
    arrays = (np.array(weights, np.float32), np.array(columns, np.int32), np.cumsum(lengths))
    return sparse.csr_array(arrays, shape=(len(vocabulary), len(lexicon.heads.words)))


def _shared_terms(lexicon: Lexicon, vocabulary: Vocabulary) -> sparse.csr_array:
    """Names, mostly, which need no entry."""
    heads, glosses = (vocabulary.span(vocabulary.languages.index(s.language)) for s in (lexicon.heads, lexicon.glosses))
    terms = vocabulary.table["term"]
    found = np.asarray(pc.index_in(terms[heads], terms[glosses].combine_chunks()).fill_null(-1))
    rows = np.flatnonzero(found >= 0)
    places = (heads.start + rows, glosses.start + found[rows])
    return sparse.csr_array((np.ones(len(rows), np.float32), places), shape=(len(vocabulary), len(vocabulary)))


def _readable(
    lexicon: Lexicon,
    vocabulary: Vocabulary,
    head_columns: NDArray[np.int32],
    gloss_columns: NDArray[np.int32],
    parts: sparse.csr_array,
) -> list[str | None]:
    """A headword shows its first gloss. The other way round, words that the corpus uses are preferred."""
    shown: list[str | None] = [None] * len(vocabulary)
    for head in np.flatnonzero(head_columns >= 0).tolist():
        shown[head_columns[head]] = _shortened(lexicon.first_gloss[head])
    starts, heads = parts.indptr.tolist(), parts.indices.tolist()
    for column in np.flatnonzero(np.diff(parts.indptr)).tolist():
        own = heads[starts[column] : starts[column + 1]]
        if any(len(lexicon.heads.words[head]) > 1 for head in own):  # characters alone mostly spell a name
            shown[column] = " + ".join(_shortened(lexicon.first_gloss[head]) for head in own)
    use = np.log(2 + np.append(vocabulary.documents, 0)[head_columns]) ** 2
    used = np.flatnonzero(gloss_columns >= 0)
    # A word that is only mentioned in a gloss, as "Labour" is in a politician's, is not translated by it.
    exact = lexicon.one_to_one.sign()
    in_corpus = sparse.diags_array((head_columns >= 0).astype(np.float32)) @ lexicon.weights
    fits = exact + lexicon.weights * exact + in_corpus * (in_corpus >= _LEAST_SHOWN_WEIGHT)
    best = largest_in_rows((fits.T.tocsr()[used] @ sparse.diags_array(use)).tocsr(), 1)
    for column, head in zip(gloss_columns[used][np.diff(best.indptr) > 0].tolist(), best.indices.tolist(), strict=True):
        shown[column] = lexicon.heads.words[head]
    return shown


def _shortened(gloss: str) -> str:
    return gloss if len(gloss) <= _SHOWN_LENGTH else gloss[:_SHOWN_LENGTH].rsplit(" ", 1)[0] + "…"
