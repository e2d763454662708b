"""The frequency of each term in general text, from wordfreq. It does not depend on the corpus."""

import functools

import numpy as np
import pyarrow as pa

from cltc_spark.text.settings import TextSettings
from cltc_spark.text.stems import stop_words
from cltc_spark.text.vocabulary import merge_columns
from cltc_spark.text.word_lists import word_list
from cltc_spark.text.words import Analyzer

_COMMON_WORDS = 15_000  # they make up about 95% of running text


@functools.lru_cache(4)
def general_frequencies(language: str, text: TextSettings) -> pa.Table:
    """The commonest terms, or none for a language that wordfreq lacks.

    The columns are `lang`, `word`, `term`, `key`, `frequency` (a share of running text) and `content_frequency`
    (the part of it that is not from stop words).
    """
    listed, shares = word_list(language)
    commonest, frequency = listed[:_COMMON_WORDS], shares[:_COMMON_WORDS]
    words, counts, _ = Analyzer(text).count_words(commonest, language)
    _, first_word, term_of_word = np.unique(np.asarray(words["key"]), return_index=True, return_inverse=True)
    is_content = np.array([word not in stop_words(language) for word in commonest], bool)
    word_terms = merge_columns(counts, term_of_word, len(first_word))  # wordfreq's words × terms
    table = words.select(["lang", "word", "term", "key"]).take(first_word)
    table = table.append_column("frequency", [frequency @ word_terms])
    return table.append_column("content_frequency", [(frequency * is_content) @ word_terms])


def commonest_terms(language: str, text: TextSettings, count: int) -> pa.Table:
    """The first rows of `general_frequencies`, in falling order of frequency."""
    table = general_frequencies(language, text)
    return table.take(np.argsort(-np.asarray(table["frequency"]), kind="stable")[:count])
