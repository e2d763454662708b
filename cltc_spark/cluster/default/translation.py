"""Word-by-word translation as a linear map, from the lexicon's weights and the corpus's usage."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from cltc_spark.bridge.lexicon.translation import Translation
from cltc_spark.cluster.parameters import DefaultParameters
from cltc_spark.maths.arrays import TINY, Floats, Integers, group_sums, row_lengths, scaled_rows
from cltc_spark.maths.rows import Rows


@dataclass(frozen=True)
class WordTranslations:
    probabilities: sparse.csr_array  # words × words: P(translation | word). A word without any has an empty row
    word_language: Integers
    languages: int

    @classmethod
    def of(cls, translation: Translation) -> Self:
        """Uses each of the lexicon's weights in both directions."""
        weights = (translation.weights + translation.weights.T).tocsr()
        totals = weights.sum(axis=1, dtype=np.float64)
        vocabulary = translation.vocabulary
        return cls(scaled_rows(weights, 1 / np.maximum(totals, TINY)), vocabulary.language, len(vocabulary.languages))


def fit_translation_matrix(
    sample: Rows, translations: WordTranslations, parameters: DefaultParameters
) -> sparse.csr_array:
    """T = diag(s) · P · diag(c), words × words, such that x · T is the translation of the weighted row x.

    P is `translations.probabilities`, and c is `_usage_corrections`. s has one value for each language: it gives that
    language's translated documents a root mean square length of one, like the documents themselves.
    """
    word_language, languages = translations.word_language, translations.languages
    documents = np.maximum(np.bincount(sample.language, minlength=languages), 1)
    usage = sample.counts.sum(axis=0) / documents[word_language]
    corrections = _usage_corrections(usage, translations, parameters)
    matrix = (translations.probabilities @ sparse.diags_array(corrections)).tocsr()

    squared_lengths = row_lengths(sample.counts @ matrix) ** 2
    mean_squares = group_sums(squared_lengths[:, None], sample.language, languages)[:, 0] / documents
    rms = np.sqrt(np.maximum(mean_squares, TINY))
    scales = (mean_squares > TINY) / rms  # 0 for a language with nothing to translate
    return scaled_rows(matrix, scales[word_language])


def _usage_corrections(usage: Floats, translations: WordTranslations, parameters: DefaultParameters) -> Floats:
    """c = ((u + ε) / (t + ε)) ^ `usage_power` for each word, with ε = `usage_smoothing`.

    u is `usage`: the word's mean weight in its language's documents. t = u · P is its mean weight in translated
    documents, scaled to the same total as u in each language. A lexicon overuses some words ("thing", "make"), and c
    tones them down. A power of 1 would also erase real differences in what the languages write about.
    """
    word_language, languages = translations.word_language, translations.languages
    translated_usage = usage @ translations.probabilities
    totals = np.bincount(word_language, usage, languages)
    translated_totals = np.bincount(word_language, translated_usage, languages)
    translated_usage *= (totals / np.maximum(translated_totals, TINY))[word_language]
    ratios: Floats = (usage + parameters.usage_smoothing) / (translated_usage + parameters.usage_smoothing)
    return ratios**parameters.usage_power
