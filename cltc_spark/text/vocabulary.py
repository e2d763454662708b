"""The vocabulary: one numbering of the terms for all blocks."""

import functools
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.maths.arrays import one_hot_rows


@dataclass(frozen=True)
class VocabularyRule:
    """Which terms a method keeps."""

    size: int  # the most terms of each language; one limit for all would leave none for a rare language
    min_occurrences: int = 1
    single_characters: bool = True  # whether terms of one character are kept
    fill: bool = False  # whether a language with little text gets terms that no document has
    fill_if_multilingual: bool = False  # the same, but only if the lexicon has more than two languages


@dataclass(frozen=True)
class Vocabulary:
    """One column for each term of each language, ordered by language and then by falling document frequency.

    The table has `lang`, `term`, `word` (the term's most frequent spelling), `key`, `documents` and `occurrences`.
    """

    languages: tuple[str, ...]  # sorted; one may have no terms
    table: pa.Table

    def __len__(self) -> int:
        return int(self.table.num_rows)

    def __hash__(self) -> int:
        return hash((self.languages, len(self)))  # a table has no hash

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        return type(self), (self.languages, self.table)  # without the cached properties

    @functools.cached_property
    def language(self) -> NDArray[np.int32]:
        """Each column's place in `languages`."""
        return places_in(self.languages, self.table["lang"])

    @functools.cached_property
    def terms(self) -> list[str]:
        return list(self.table["term"].to_pylist())

    @functools.cached_property
    def words(self) -> list[str]:
        return list(self.table["word"].to_pylist())

    @property
    def documents(self) -> NDArray[np.int64]:
        return np.asarray(self.table["documents"])

    @property
    def occurrences(self) -> NDArray[np.int64]:
        return np.asarray(self.table["occurrences"])

    def span(self, language: int) -> slice:
        """The columns of the language at that place in `languages`."""
        start, stop = np.searchsorted(self.language, [language, language + 1])
        return slice(int(start), int(stop))

    def span_of(self, language: str) -> slice:
        return self.span(self.languages.index(language))

    def is_in(self, languages: Collection[str]) -> NDArray[np.bool_]:
        """Whether each column is of one of these languages."""
        return np.array([language in languages for language in self.languages], bool)[self.language]

    def in_languages(self, languages: Collection[str]) -> Self:
        """With just these languages, of which some may have no terms."""
        return type(self)(tuple(sorted(languages)), self.table.filter(self.is_in(languages)).combine_chunks())

    def with_glosses(self, glosses: Sequence[str | None]) -> Self:
        """With these as its `translation` column."""
        others = self.table.select([name for name in self.table.column_names if name != "translation"])
        return type(self)(self.languages, others.append_column("translation", pa.array(glosses, pa.string())))

    def documents_of(self, keys: NDArray[np.uint64]) -> NDArray[np.int64]:
        """The document frequency of each key's term, or 0 if the vocabulary lacks it."""
        return np.append(self.documents, 0)[self.index.find(keys)]  # column -1 is the appended 0

    @functools.cached_property
    def index(self) -> "Index":
        keys = np.asarray(self.table["key"])
        order = np.argsort(keys).astype(np.int32)
        return Index(self.languages, keys[order], order)


@dataclass(frozen=True)
class Index:
    """Finds columns by key. It has no strings, so it is small to broadcast."""

    languages: tuple[str, ...]
    keys: NDArray[np.uint64]  # sorted
    columns: NDArray[np.int32]  # of each key

    def find(self, keys: NDArray[np.uint64]) -> NDArray[np.int32]:
        """Each key's column, or -1."""
        found = np.full(len(keys), -1, np.int32)
        if len(self.keys):
            order = np.argsort(keys)  # searching for sorted keys is several times faster
            places = np.minimum(np.searchsorted(self.keys, keys[order]), len(self.keys) - 1)
            found[order] = np.where(self.keys[places] == keys[order], self.columns[places], -1)
        return found

    def encode(self, counts: sparse.csr_array, keys: NDArray[np.uint64]) -> sparse.csr_array:
        """Moves counts from a block's own words, which have these keys, to the vocabulary's columns."""
        return merge_columns(counts, self.find(keys), len(self.keys))


def merge_columns(counts: sparse.csr_array, targets: NDArray[Any], width: int) -> sparse.csr_array:
    """Rows × `width`: adds column j into column `targets[j]`, or drops it where that is -1."""
    return counts @ one_hot_rows(targets, width)


def places_in(names: tuple[str, ...], values: pa.ChunkedArray) -> NDArray[np.int32]:
    """Each value's place among the names, or -1."""
    return np.asarray(pc.index_in(values, pa.array(names, pa.string())).fill_null(-1))
