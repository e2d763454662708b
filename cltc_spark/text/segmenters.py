"""Chinese word segmentation."""

import logging
from collections.abc import Callable, Container, Iterator, Sequence
from typing import Any

# As common as an everyday word: enough to beat a term's parts, too little to tear its neighbours apart.
_TERM_FREQUENCY = 20_000
LONGEST_MATCH = 6


def chinese_segmenter(name: str, terms: Sequence[str] = ()) -> Callable[[str], list[str]]:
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
    """The known words, from left to right. A character that starts none is passed over."""
    start = 0
    while start < len(text):
        end = min(len(text), start + LONGEST_MATCH)
        while end > start and text[start:end] not in known:
            end -= 1
        if end > start:
            yield text[start:end]
        start = max(end, start + 1)
