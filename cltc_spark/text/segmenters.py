"""Chinese word segmentation."""

import itertools
import logging
from collections.abc import Callable, Container, Iterator, Sequence
from typing import Any

# The dictionary frequency of a user's term, set by judgement to that of an everyday word. It must be high enough for
# the segmenter to prefer the term to its parts, and low enough for the term not to take characters from its neighbours.
_TERM_FREQUENCY = 20_000
# jieba's dictionary gives 63,000 four-character phrases the frequency 3, to which rjieba's `suggest_freq` adds one.
_PHRASE_FREQUENCY = 4
LONGEST_MATCH = 6  # characters in a word that `longest_matches` looks up; set by judgement


class Segmenter:
    """Cuts Chinese text into words, and keeps `terms` whole."""

    def __init__(self, name: str, terms: Sequence[str] = ()) -> None:
        library: Any
        if name == "jieba":
            import jieba

            jieba.setLogLevel(logging.WARNING)
            library = jieba.Tokenizer()
        else:
            import rjieba

            library = rjieba.Jieba() if terms else rjieba
        for term in terms:
            library.add_word(term, max(_TERM_FREQUENCY, library.suggest_freq(term)), "n")
        self.terms = frozenset(terms)
        self._frequency: Callable[[str], int] = library.suggest_freq
        if name == "jieba":  # which, unlike rjieba, does not add one to a frequency from the dictionary
            self._frequency = lambda word: max(library.suggest_freq(word), library.FREQ.get(word, 0) + 1)
        self.cut: Callable[[str], list[str]] = library.lcut if name == "jieba" else library.cut
        # Without the hidden Markov model, which guesses unknown words, every word is the dictionary's or a character.
        self.cut_by_dictionary: Callable[[str], list[str]] = (
            (lambda text: library.lcut(text, HMM=False)) if name == "jieba" else (lambda text: library.cut(text, False))
        )

    def halves(self, word: str) -> list[str]:
        """银行 and 贷款 for 银行贷款: the two words of a phrase that the dictionary lists as one. Idioms have none."""
        if len(word) != 4 or self._frequency(word) > _PHRASE_FREQUENCY:
            return []
        halves = [word[:2], word[2:]]
        return halves if all(self.cut_by_dictionary(half) == [half] for half in halves) else []

    def is_whole(self, text: str, start: int, end: int) -> bool:
        """Whether no word of the dictionary runs over either end of a part of the text."""
        first = max(0, start - LONGEST_MATCH)
        words = self.cut_by_dictionary(text[first : end + LONGEST_MATCH])
        return {start, end} <= set(itertools.accumulate(map(len, words), initial=first))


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
