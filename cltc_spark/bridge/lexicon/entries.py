"""A bilingual lexicon as its file lists it, before any stemming."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray


@dataclass(frozen=True)
class Entries:
    """Parallel lists: `words[i]`, in `languages[0]`, means the word or phrase `glosses[i]`, in `languages[1]`."""

    languages: tuple[str, str]
    words: list[str]
    glosses: list[str]
    weights: list[float]  # 1 unless the file gives one
    has_idioms: bool = False  # whether it lists phrases and compounds by the thousand, beside their words
    is_glossary: bool = False  # whether it is the user's own, whose translations are shown in place of a lexicon's
    surnames: frozenset[str] = frozenset()  # the words that are also surnames, a sense which has no entry

    def towards(self, language: str) -> Self:
        """The same entries, with the glosses in this one of their two languages."""
        if language == self.languages[1]:
            return self
        return replace(self, languages=self.languages[::-1], words=self.glosses, glosses=self.words)

    def shares(self) -> NDArray[np.float64]:
        """Each entry's weight, divided by the total of the entries with its headword."""
        headword = np.asarray(pa.array(self.words, pa.string()).dictionary_encode().indices)
        weights = np.array(self.weights, float)
        totals = np.bincount(headword, weights)[headword]
        return np.asarray(weights / np.maximum(totals, np.finfo(float).tiny))
