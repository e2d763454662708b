"""The lexicon, fitted to a corpus, as a linear map from a document to its translation."""

import numpy as np
from scipy import sparse

from cltc_spark.maths.arrays import TINY, Integers, group_sums, row_lengths, scaled_rows

_RARE = 1e-5  # a mean weight too small to say how much a language uses a word


def fit_bridge(
    links: sparse.csr_array, weighted: sparse.csr_array, language: Integers, word_language: Integers
) -> sparse.csr_array:
    """`links` joins words to their translations in both directions. `weighted @ bridge` is then the translated text."""
    languages = int(max(language.max(), word_language.max())) + 1
    documents = np.maximum(np.bincount(language, minlength=languages), 1)
    bridge = shares(links)

    # A dictionary overuses some words ("thing", "make"). Go half-way to the use that real text makes of each word:
    # going all the way would also erase real differences between the languages' topics.
    real = weighted.sum(axis=0) / documents[word_language]
    translated = real @ bridge
    real_mass, translated_mass = (np.bincount(word_language, use, languages) for use in (real, translated))
    translated *= (real_mass / np.maximum(translated_mass, TINY))[word_language]
    bridge = (bridge @ sparse.diags_array(np.sqrt((real + _RARE) / (translated + _RARE)))).tocsr()

    # A translation is on average as long as its original, so that neither half of a document dominates.
    squares = group_sums(row_lengths(weighted @ bridge)[:, None] ** 2, language, languages)[:, 0] / documents
    return scaled_rows(bridge, ((squares > TINY) / np.sqrt(np.maximum(squares, TINY)))[word_language])


def shares(links: sparse.csr_array) -> sparse.csr_array:
    """Each word's translations, with weights that sum to one."""
    return scaled_rows(links, 1 / np.maximum(links.sum(axis=1, dtype=np.float64), TINY))
