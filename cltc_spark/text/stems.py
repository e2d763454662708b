"""Stemmers and stop words for each language."""

import functools
from collections.abc import Callable

import RAKE
import Stemmer
import stopwordsiso


@functools.cache
def stemmer(language: str, name: str) -> Callable[[str], str]:
    """`porter` applies to English only. A language that Snowball lacks keeps its words as they are."""
    stem: Callable[[str], str]
    if language == "en" and name == "porter":
        from nltk.stem import PorterStemmer  # takes a second to import

        stem = PorterStemmer().stem
        return stem
    try:
        stem = Stemmer.Stemmer(language, 0).stemWord
    except KeyError:
        return str
    return stem


@functools.cache
def stop_words(language: str) -> frozenset[str]:
    # The ISO list for English drops topic words such as "computer" and "research".
    return frozenset(RAKE.SmartStopList() if language == "en" else stopwordsiso.stopwords(language))
