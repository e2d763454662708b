"""How near a document is to the query: TF-IDF cosines, taken in the query's language and in the document's.

The numbers were chosen on the parallel help pages that scripts/benchmark/search.py scores.
"""

import functools
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.maths.arrays import (
    TINY,
    Floats,
    Integers,
    for_each_entry,
    row_lengths,
    scaled_columns,
    scaled_rows,
    smoothed_idf,
    unit_rows,
    with_values,
)
from cltc_spark.maths.ranking import kept_entries, largest_in_rows
from cltc_spark.search.terms import Terms

_TRANSLATIONS = 4  # of a term. From 3 to 16 find about as much, and a search takes time in proportion
# A lexicon lists rare words beside the usual one, so translations lean towards the words that the documents use.
_USAGE_POWER = 0.5  # at 0, a sixth fewer pages find their translation
_UNSEEN_DF = 0.01  # keeps a translation that no document has
# Word-by-word translation loses part of a match. With this power of the cosine, a page and its translation score about
# the same for a query in the language of one of them: the best powers for pages and keywords were 0.70 to 0.79.
_TRANSLATED_POWER = 0.75


@dataclass(frozen=True)
class LanguageView:
    """Any document as a TF-IDF row in one language."""

    translation: sparse.csr_array  # T, terms × terms, with rows that sum to one
    idf: Floats  # of each term, once all documents are translated

    @classmethod
    def of(cls, links: sparse.csr_array, is_own: NDArray[np.bool_], df: Integers, documents: int) -> Self:
        """`is_own` marks the language's terms, which stay as they are.

        Another term t becomes its links u there, with T[t,u] ∝ links[t,u] × (df[u] + `_UNSEEN_DF`) ^ `_USAGE_POWER`.
        If it has no such link, it goes through a third language. If that fails too it stays, as it may be a name.
        """
        weighted = scaled_columns(links, (df + _UNSEEN_DF) ** _USAGE_POWER)
        direct = _strongest(kept_entries(weighted, is_own[links.indices] & for_each_entry(links, ~is_own)))
        is_left = ~is_own & _is_empty(direct)
        indirect = _strongest(_strongest(kept_entries(weighted, for_each_entry(links, is_left))) @ direct)
        translated = direct + indirect
        translation = (translated + sparse.diags_array(_is_empty(translated).astype(float))).tocsr()
        return cls(translation, smoothed_idf(np.minimum(df @ translation, documents), documents))

    def weighted(self, counts: sparse.csr_array) -> sparse.csr_array:
        """ln(1 + counts · T) × idf, documents × terms. Unlike 1 + ln tf, this suits counts below one."""
        translated = counts @ self.translation
        return with_values(translated, np.log1p(translated.data) * self.idf[translated.indices])


class Counts(NamedTuple):
    """Some texts of one language."""

    matrix: sparse.csr_array  # texts × terms
    language: int  # a place in the vocabulary's languages


class Similarity:
    def __init__(self, terms: Terms, df: Integers, documents: int) -> None:
        """`df` counts each term's documents among all that can be found."""
        self._view = functools.cache(lambda own: LanguageView.of(terms.links, terms.language == own, df, documents))

    def between(self, documents: Counts, queries: Counts) -> Floats:
        """Documents × queries, from 0 to 1.

        Within a language it is the cosine. Across two it is (the mean of the cosines in both) ^ `_TRANSLATED_POWER`,
        so that a poor translation in one direction is made up for by the other.
        """
        cosines = self._cosines(documents, queries, documents.language)
        if documents.language == queries.language:
            return cosines
        return np.asarray(((cosines + self._cosines(documents, queries, queries.language)) / 2) ** _TRANSLATED_POWER)

    def matched_terms(self, df: Integers, languages: set[int]) -> NDArray[np.bool_]:
        """Which terms would match documents that have these frequencies, when compared in any of the languages."""
        translations = (self._view(language).translation for language in languages)
        return np.asarray(sum(translation @ (df @ translation) for translation in translations) > 0)

    def _cosines(self, documents: Counts, queries: Counts, language: int) -> Floats:
        view = self._view(language)
        rows, unit_queries = view.weighted(documents.matrix), unit_rows(view.weighted(queries.matrix))
        return np.asarray((rows @ unit_queries.T).toarray() / np.maximum(row_lengths(rows), TINY)[:, None])


def _strongest(links: sparse.csr_array) -> sparse.csr_array:
    """Each row's `_TRANSLATIONS` largest weights, scaled to a sum of one."""
    kept = largest_in_rows(links, _TRANSLATIONS)
    return sparse.csr_array(scaled_rows(kept, 1 / np.maximum(kept.sum(axis=1), TINY)))


def _is_empty(matrix: sparse.csr_array) -> NDArray[np.bool_]:
    return np.asarray(np.diff(matrix.indptr) == 0)
