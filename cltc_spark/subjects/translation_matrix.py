"""Word-by-word translation as a linear map, from the lexicon's weights and the corpus's usage."""

import numpy as np
from scipy import sparse

from cltc_spark.cluster.default.translation import WordTranslations
from cltc_spark.maths.arrays import TINY, Floats, group_sums, row_lengths, scaled_rows
from cltc_spark.maths.rows import Rows
from cltc_spark.subjects.parameters import SubjectParameters


def fit_translation_matrix(
    sample: Rows, translations: WordTranslations, parameters: SubjectParameters
) -> sparse.csr_array:
    """T = Σ_h diag(s_h) · P_h · diag(c), words × words, such that x · T is the weighted row x in every hub h.

    P_h is the hub's columns of `translations.probabilities`, and c is `_usage_corrections`. s_h has one value for each
    language: it gives that language's translated documents a root mean square length of one, like the originals.
    """
    word_language, languages = translations.word_language, translations.languages
    documents = np.maximum(np.bincount(sample.language, minlength=languages), 1)
    usage = sample.counts.sum(axis=0) / documents[word_language]
    corrections = _usage_corrections(usage, translations, parameters)
    if languages > 2:  # the pivot is a hub however few its documents, whose words would then lead every translation
        corrections **= np.minimum(1, documents / parameters.usage_documents)[word_language]

    total = sparse.csr_array(translations.probabilities.shape)
    for hub in translations.hubs:
        matrix = (translations.probabilities @ sparse.diags_array(corrections * (word_language == hub))).tocsr()
        squared_lengths = row_lengths(sample.counts @ matrix) ** 2
        mean_squares = group_sums(squared_lengths[:, None], sample.language, languages)[:, 0] / documents
        rms = np.sqrt(np.maximum(mean_squares, TINY))
        scales = (mean_squares > TINY) / rms  # 0 for a language with nothing to translate
        total += scaled_rows(matrix, scales[word_language])
    return total


def _usage_corrections(usage: Floats, translations: WordTranslations, parameters: SubjectParameters) -> Floats:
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
