"""Texts to counts of words.

A text is only split at spaces, after segmenting if its language needs that. Normalising and stemming run once for each
distinct token. The counts are the product (texts × tokens) @ (tokens × words).
"""

import functools
import itertools
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.text.cutting import CUTTERS
from cltc_spark.text.normalise import simplified
from cltc_spark.text.regional import is_traditional, mainland_characters, with_mainland_terms
from cltc_spark.text.scripts import HAN, has_common_han
from cltc_spark.text.segmenters import Segmenter
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.spacing import without_stray_spaces
from cltc_spark.text.spelling import spelling_of
from cltc_spark.text.stems import stop_words
from cltc_spark.text.tokens import TokenTable

_CACHED_TOKENS = 600_000  # limits the cache to about 150 MB
_FEW_TOKENS = 100  # analysing so few again takes less time than a look-up in a full cache, which copies its arrays
_HAN_RUN = re.compile(f"[{HAN}]+")


class Bags(NamedTuple):
    """The bags of words of some texts."""

    words: pa.Table  # one row for each column
    counts: sparse.csr_array  # texts × words
    terms: pa.Array | None = None  # a list for each text, in the text's order


class _Group(NamedTuple):
    """The texts of one group use the same `TokenTable`."""

    language: str
    keep_stop_words: bool
    with_parts: bool = False  # whether the halves of a Chinese phrase count beside it


class Analyzer:
    """Finds the words of texts that have been through `normalise.clean`."""

    def __init__(self, settings: TextSettings) -> None:
        self._settings = settings
        self._tables: dict[_Group, TokenTable] = {}

    def count(self, texts: Sequence[str], languages: Sequence[str], *, list_terms: bool = False) -> Bags:
        """`list_terms` also gives each text's terms in order."""
        spaced = list(map(self.spaced, texts, languages))
        short = self._settings.short_text_tokens
        rows: dict[_Group, list[int]] = {} if texts else {_Group("und", False): []}
        for row, language in enumerate(languages):
            is_short = short > 0 and _has_at_most(spaced[row], short)
            rows.setdefault(_Group(language, is_short, self._settings.repairs), []).append(row)
        parts = [self._count([spaced[row] for row in rows[group]], group, list_terms) for group in rows]
        if len(parts) == 1:
            return parts[0]
        order = np.argsort(np.concatenate(list(rows.values())))
        return Bags(
            pa.concat_tables(part.words for part in parts),
            _diagonal([part.counts for part in parts])[order],
            pa.concat_arrays([part.terms for part in parts]).take(order) if list_terms else None,
        )

    def count_words(self, words: Sequence[str], language: str) -> Bags:
        """As `count`, for single words, such as a user's stop words. A Chinese one is not segmented."""
        spelled = [simplified(word) if language == "zh" else self._cut(word, language) for word in words]
        return self._count(spelled, _Group(language, self._settings.short_text_tokens > 0), False)

    def _count(self, spaced: Sequence[str], group: _Group, list_terms: bool) -> Bags:
        distinct, sequence, starts = _tokens(spaced)
        table = self._cached_table(group) if len(distinct) > _FEW_TOKENS else self._new_table(group)
        token_words, words = table.look_up(distinct)
        arrays = (np.ones(len(sequence), np.int32), sequence, starts)
        text_tokens = sparse.csr_array(arrays, shape=(len(spaced), token_words.shape[0]))
        counts = text_tokens @ token_words
        if not list_terms:
            return Bags(words, counts)
        in_order = token_words[sequence]
        terms = words["term"].combine_chunks().take(in_order.indices)
        return Bags(words, counts, pa.ListArray.from_arrays(in_order.indptr[starts].astype(np.int32), terms))

    def _cached_table(self, group: _Group) -> TokenTable:
        if sum(map(len, self._tables.values())) > _CACHED_TOKENS:
            self._tables.clear()
        if group not in self._tables:
            self._tables[group] = self._new_table(group)
        return self._tables[group]

    def _new_table(self, group: _Group) -> TokenTable:
        # The segmenter is loaded only if a text has Chinese.
        parts_of = (lambda word: self._segmenter.halves(word)) if group.with_parts else None
        return TokenTable(group.language, self._settings, keep_stop_words=group.keep_stop_words, parts_of=parts_of)

    def stop_words(self, language: str) -> frozenset[str]:
        """Those that a long text of the language loses."""
        settings = self._settings
        own = spelling_of(language, settings).stop_words
        return own | stop_words("zh") if settings.chinese_stop_words and settings.reads_chinese_in(language) else own

    def spaced(self, text: str, language: str) -> str:
        """The text in its standard spelling, with spaces between its words."""
        if language == "zh":
            return " ".join(self._segmenter.cut(self._standard_chinese(text)))
        text = self._cut(text, language)
        if has_common_han(text) and self._settings.reads_chinese_in(language):
            return _HAN_RUN.sub(lambda run: f" {' '.join(self._segmenter.cut(run[0]))} ", self._standard_chinese(text))
        return text

    def _cut(self, text: str, language: str) -> str:
        return CUTTERS[language](text) if self._settings.morphology and language in CUTTERS else text

    def _standard_chinese(self, text: str) -> str:
        if not self._settings.repairs:
            return simplified(text)
        # The dictionary that finds cut words is in Simplified characters, and a term must be whole to be changed.
        spelled = mainland_characters(text)
        joined = without_stray_spaces(spelled, self._segmenter)
        return with_mainland_terms(joined, self._segmenter) if spelled is not text and is_traditional(text) else joined

    @functools.cached_property
    def _segmenter(self) -> Segmenter:
        return Segmenter(self._settings.segmenter, self._settings.terms)


def _has_at_most(text: str, tokens: int) -> bool:
    """The text's start mostly decides, which saves `split` from copying all the rest."""
    return len(text[: 10 * tokens].split(maxsplit=tokens)) <= tokens and len(text.split(maxsplit=tokens)) <= tokens


def _tokens(texts: Sequence[str]) -> tuple[list[str], NDArray[np.int32], NDArray[np.int32]]:
    """The tokens that occur, the texts as one sequence of places in that list, and where each text starts in it.

    Arrow's split copies every token. Here each keeps the space after it, so that the texts' buffer serves as it is.
    """
    _, offsets, data = pa.array(texts, pa.string()).buffers()
    text_starts = np.frombuffer(offsets, np.int32, len(texts) + 1)
    is_boundary = np.empty(text_starts[-1] + 1, bool)
    np.less_equal(np.frombuffer(data, np.uint8, text_starts[-1]), ord(" "), out=is_boundary[1:])
    is_boundary[text_starts] = True
    boundaries = np.flatnonzero(is_boundary).astype(np.int32)
    tokens = pa.StringArray.from_buffers(len(boundaries) - 1, pa.py_buffer(boundaries), data).dictionary_encode()
    distinct = pc.ascii_rtrim_whitespace(tokens.dictionary).to_pylist()
    return distinct, tokens.indices.to_numpy(), np.searchsorted(boundaries, text_starts).astype(np.int32)


def _diagonal(parts: list[sparse.csr_array]) -> sparse.csr_array:
    """As `sparse.block_diag`, but without the time that it takes to sort every row."""
    *firsts, width = itertools.accumulate((part.shape[1] for part in parts), initial=0)
    moved = [
        sparse.csr_array((part.data, part.indices + first, part.indptr), (part.shape[0], width))
        for part, first in zip(parts, firsts, strict=True)
    ]
    return sparse.vstack(moved, format="csr")


@functools.lru_cache(8)
def analyzer(settings: TextSettings) -> Analyzer:
    """Cached in each process, because the segmenter's dictionary is slow to load."""
    return Analyzer(settings)


def analyzer_keeping(words: Sequence[str], language: str) -> Analyzer:
    """With the default settings, but it keeps these words whole, as a job does those of its glossary."""
    usual = analyzer(TextSettings())
    if language != "zh":
        return usual
    cut_apart = set(words).difference(usual.spaced("\n".join(words), language).split())
    return Analyzer(TextSettings(terms=tuple(sorted(cut_apart)))) if cut_apart else usual


def stop_keys(settings: TextSettings, languages: Iterable[str]) -> NDArray[np.uint64]:
    """The keys of the user's stop words, in each of the languages."""
    bags = (analyzer(settings).count_words(settings.stop_words, code) for code in languages if settings.stop_words)
    return np.concatenate([np.empty(0, np.uint64), *(np.asarray(bag.words["key"]) for bag in bags)])
