"""Chinese word segmentation."""

import logging
from collections.abc import Callable, Sequence
from typing import Any

# As common as an everyday word: enough to beat a term's parts, too little to tear its neighbours apart.
_TERM_FREQUENCY = 20_000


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
