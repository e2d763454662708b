"""Chinese word segmentation."""

import logging
from collections.abc import Callable, Container, Iterator, Sequence
from typing import Any

# The dictionary frequency of a user's term, set by judgement to that of an everyday word. It must be high enough for
# the segmenter to prefer the term to its parts, and low enough for the term not to take characters from its neighbours.
_TERM_FREQUENCY = 20_000
LONGEST_MATCH = 6  # characters in a word that `longest_matches` looks up; set by judgement


def chinese_segmenter(name: str, terms: Sequence[str] = ()) -> Callable[[str], list[str]]:
    """The function that cuts a text into words, and keeps `terms` whole."""
    segmenter: Any
    if name == "jieba":
        import jieba

        jieba.setLogLevel(logging.WARNING)
        segmenter = jieba.Tokenizer()
    else:
        import rjieba

        segmenter = rjieba.Jieba() if terms else rjieba
    for term in terms:
        segmenter.add_word(term, max(_TERM_FREQUENCY, segmenter.suggest_freq(term)), "n")
    cut: Callable[[str], list[str]] = segmenter.lcut if name == "jieba" else segmenter.cut
    return cut


def longest_matches(text: str, known: Container[str]) -> Iterator[str]:
    """Forward maximum matching: the known words from left to right. A character that starts none is skipped."""
    start = 0
    while start < len(text):
        end = min(len(text), start + LONGEST_MATCH)
        while end > start and text[start:end] not in known:
            end -= 1
        if end > start:
            yield text[start:end]
        start = max(end, start + 1)
