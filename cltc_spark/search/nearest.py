"""The search itself: one pass over the blocks for the document frequencies, and one for the similarities."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from cltc_spark.maths.arrays import Integers, document_frequencies
from cltc_spark.search.query import Query
from cltc_spark.search.results import Results
from cltc_spark.search.similarity import Counts, Similarity
from cltc_spark.search.terms import Terms
from cltc_spark.text.vocabulary import places_in

_DECIMALS = 6  # of a similarity, so that the order of a sum breaks no tie
_ORDER = [("similarity", "descending"), ("fingerprint", "ascending"), ("id", "ascending")]


class Search:
    def __init__(self, results: Results, terms: Terms, query: Query) -> None:
        self._results, self._terms, self._query = results, terms, query
        self._codes = terms.index.languages
        self._df = np.zeros((len(self._codes), len(terms)), np.int32)  # by the documents' language
        for rows, counts in self._counted(["lang"]):
            for language, chosen in self._by_language(rows, self._codes):
                self._df[language] += document_frequencies(counts[chosen])
        self._asked = Counts(terms.counts(query.words, query.counts), self._codes.index(query.language))
        self._similarity = Similarity(terms, self._df.sum(axis=0), results.table.rows)

    def unmatched_words(self, language: str) -> list[str]:
        """The query's words that add nothing to the similarity of any document in this language."""
        place, words = self._codes.index(language), self._query.words
        matched = np.flatnonzero(self._similarity.matched_terms(self._df[place], {place, self._asked.language}))
        return list(words["word"].filter(~np.isin(self._terms.columns(words), matched)).to_pylist())

    def nearest(self, columns: Sequence[str], languages: Collection[str], top: int) -> list[dict[str, Any]]:
        """Those columns of the results, `similarity`, and `copies`: how many further results have the same words.

        Of equal texts the least id is listed. A document that shares nothing with the query is not.
        """
        best: list[pa.Table] = []
        for rows, counts in self._counted(columns):
            similarities = np.zeros(len(rows))
            for language, chosen in self._by_language(rows, languages):
                found = self._similarity.between(Counts(counts[chosen], language), self._asked)
                similarities[chosen] = found[:, 0].round(_DECIMALS)
            if self._query.id is not None:
                similarities[np.asarray(pc.is_in(rows["id"].cast(pa.string()), pa.array([self._query.id])))] = 0
            rows = rows.append_column("similarity", [similarities]).append_column("copies", [np.zeros(len(rows), int)])
            best = [_best_texts(pa.concat_tables([*best, rows.filter(similarities > 0)]), top)]
        return list(best[0].drop_columns("fingerprint").to_pylist())

    def _by_language(self, rows: pa.Table, languages: Collection[str]) -> Iterator[tuple[int, Integers]]:
        """The place of each of these languages that the rows have, and its rows."""
        places = places_in(self._codes, rows["lang"])
        for language in map(self._codes.index, languages):
            if len(chosen := np.flatnonzero(places == language)):
                yield language, chosen

    def _counted(self, columns: Sequence[str]) -> Iterator[tuple[pa.Table, sparse.csr_array]]:
        """Each row group of the results, with `fingerprint`, and its documents × terms counts."""
        name = None
        for rows, origin in self._results.groups(columns):
            if origin.block != name:  # a block's row groups follow one another
                name, block = origin.block, self._results.block(origin.block)
                counts = self._terms.counts(block.words, block.counts)
            yield rows.append_column("fingerprint", block.records["fingerprint"].take(origin.rows)), counts[origin.rows]


def _best_texts(rows: pa.Table, top: int) -> pa.Table:
    """The first row of each of the `top` most similar texts, with the others counted in its `copies`."""
    order = np.asarray(pc.sort_indices(rows, _ORDER))
    _, firsts, text = np.unique(np.asarray(rows["fingerprint"])[order], return_index=True, return_inverse=True)
    totals = np.bincount(text, np.asarray(rows["copies"])[order] + 1).astype(int)
    kept = np.argsort(firsts)[:top]
    return rows.take(order[firsts[kept]]).drop_columns("copies").append_column("copies", [totals[kept] - 1])
