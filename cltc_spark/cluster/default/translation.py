"""The lexicon's weights as probabilities, through which a cluster's languages help each other in naive Bayes."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from cltc_spark.bridge.lexicon.translation import Translation
from cltc_spark.maths.arrays import TINY, Integers, for_each_entry, with_values


@dataclass(frozen=True)
class WordTranslations:
    # Words × words: P(translation | word, the translation's language). A word without any has an empty row.
    probabilities: sparse.csr_array
    word_language: Integers
    languages: int
    hubs: tuple[int, ...] = (0, 1)  # the languages that every document is translated into

    @classmethod
    def of(cls, translation: Translation) -> Self:
        """Uses each of the lexicon's weights in both directions."""
        weights, vocabulary = (translation.weights + translation.weights.T).tocsr(), translation.vocabulary
        languages = len(vocabulary.languages)
        cells = for_each_entry(weights, np.arange(len(vocabulary)) * languages) + vocabulary.language[weights.indices]
        _, cell = np.unique(cells, return_inverse=True)  # a word and a language to translate it into
        probabilities = with_values(weights, weights.data / np.maximum(np.bincount(cell, weights.data), TINY)[cell])
        hubs = tuple(map(vocabulary.languages.index, translation.hubs))
        return cls(probabilities, vocabulary.language, languages, hubs)
