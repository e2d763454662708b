"""Texts to counts of words.

A text is only cut into rough tokens. The costly steps run once for each distinct token, and a sparse product
carries the result back to the documents.
"""

import functools
import itertools
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.text.normalise import simplified
from cltc_spark.text.segmenters import chinese_segmenter
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.tokens import TokenTable

_REMEMBERED_TOKENS = 600_000  # about 150 MB


class Bags(NamedTuple):
    words: pa.Table  # one row for each column
    counts: sparse.csr_array  # texts × words
    terms: pa.Array | None = None  # a list for each text, in the text's order


class Analyzer:
    """Finds the words of texts that have been through `normalise.clean`."""

    def __init__(self, settings: TextSettings) -> None:
        self._settings = settings
        self._tables: dict[str, TokenTable] = {}

    def count(self, texts: Sequence[str], languages: Sequence[str], *, list_terms: bool = False) -> Bags:
        rows: dict[str, list[int]] = {} if texts else {"und": []}
        for row, language in enumerate(languages):
            rows.setdefault(language, []).append(row)
        parts = [
            self._count([self._spaced(texts[row], language) for row in rows[language]], language, list_terms)
            for language in rows
        ]
        if len(parts) == 1:
            return parts[0]
        order = np.argsort(np.concatenate(list(rows.values())))
        return Bags(
            pa.concat_tables(part.words for part in parts),
            _diagonal([part.counts for part in parts])[order],
            pa.concat_arrays([part.terms for part in parts]).take(order) if list_terms else None,
        )

    def keys_of(self, words: Sequence[str], language: str) -> NDArray[np.uint64]:
        """Of words that need no segmenting, such as a user's stop words."""
        spelled = [simplified(word) for word in words] if language == "zh" else words
        return np.asarray(self._count(spelled, language, False).words["key"])

    def _count(self, spaced: Sequence[str], language: str, list_terms: bool) -> Bags:
        cut = pc.ascii_split_whitespace(pa.array(spaced, pa.string()))
        tokens = cut.flatten().dictionary_encode()
        token_words, words = self._table(language).look_up(tokens.dictionary.to_pylist())
        sequence, starts = tokens.indices.to_numpy(), cut.offsets.to_numpy()
        arrays = (np.ones(len(sequence), np.int32), sequence, starts)
        counts = sparse.csr_array(arrays, shape=(len(spaced), token_words.shape[0])) @ token_words
        if not list_terms:
            return Bags(words, counts)
        in_order = token_words[sequence]
        terms = words["term"].combine_chunks().take(in_order.indices)
        return Bags(words, counts, pa.ListArray.from_arrays(in_order.indptr[starts].astype(np.int32), terms))

    def _table(self, language: str) -> TokenTable:
        if sum(map(len, self._tables.values())) > _REMEMBERED_TOKENS:
            self._tables.clear()
        if language not in self._tables:
            self._tables[language] = TokenTable(language, self._settings)
        return self._tables[language]

    def _spaced(self, text: str, language: str) -> str:
        return " ".join(self._segment(simplified(text))) if language == "zh" else text

    @functools.cached_property
    def _segment(self) -> Callable[[str], list[str]]:
        return chinese_segmenter(self._settings.segmenter, self._settings.terms)


def _diagonal(parts: list[sparse.csr_array]) -> sparse.csr_array:
    """As `sparse.block_diag`, which would sort every row."""
    *firsts, width = itertools.accumulate((part.shape[1] for part in parts), initial=0)
    moved = [
        sparse.csr_array((part.data, part.indices + first, part.indptr), (part.shape[0], width))
        for part, first in zip(parts, firsts, strict=True)
    ]
    return sparse.vstack(moved, format="csr")


@functools.lru_cache(2)
def analyzer(settings: TextSettings) -> Analyzer:
    """One for each process, as a dictionary takes time to load."""
    return Analyzer(settings)
