"""Removes the spaces and line breaks that OCR and PDF extraction leave inside Chinese words.

Spaces between whole words or phrases stay, as they are boundaries.
"""

import itertools
import re
from collections import Counter
from dataclasses import dataclass

from cltc_spark.text.scripts import COMMON_HAN, has_han
from cltc_spark.text.segmenters import LONGEST_MATCH, Segmenter


@dataclass(frozen=True, slots=True)
class _Thresholds:
    # The share of lone characters above which a text is spaced out. Text that is cut into words has under a half.
    lone_share: float = 0.6
    word_length: int = 3  # a text whose pieces are shorter on average is spaced out or cut into words
    run: int = 3  # lone characters in a row that are spaced out, as in a heading
    run_among_words: int = 7  # the same in a text that is cut into words, which often has a few: 他 也 不 去
    line: int = 15  # characters in a printed line. The halves of a headline and the items of a list are shorter
    narrow_line: int = 6  # the same where a line break shows that it is a line
    line_difference: float = 0.1  # between the lengths of full lines, as digits and Latin letters are narrow
    longest_line: int = 200  # which bounds the search for a line's ends


_TUNED = _Thresholds()

# White space between Chinese characters. The pattern starts at the space, as `re` finds that far faster.
_GAP = re.compile(rf"[ \t\r\n\xa0\u2002-\u200a\u3000](?<=[{COMMON_HAN}].)\s*(?=[{COMMON_HAN}])", re.DOTALL)
# Lone characters, all the same space apart. Punctuation may cling to them.
_LONE = r"[（“《]?\S[，。、；：！？）”》]?(?!\S)"
_SPACED_OUT = re.compile(rf"(?<!\S){_LONE}(\s{{1,4}}){_LONE}(?:\1{_LONE})+")


def without_stray_spaces(text: str, segmenter: Segmenter) -> str:
    gaps = list(_GAP.finditer(text))
    if not gaps:
        return text
    if any(first.end() + 1 == second.start() for first, second in itertools.pairwise(gaps)):
        text = _without_letter_spacing(text)
        gaps = list(_GAP.finditer(text))
    pieces, done = [], 0
    for gap in gaps:
        if _is_line_wrap(gap, segmenter):
            pieces.append(text[done : gap.start()])
            done = gap.end()
    return "".join([*pieces, text[done:]])


def _without_letter_spacing(text: str) -> str:
    """Joins 银 行 贷 款. In a text that is all spaced out, a wider space than the usual one is a boundary."""
    lengths = [len(piece) for piece in text.split() if has_han(piece)]
    has_short_pieces = sum(lengths) < _TUNED.word_length * len(lengths)
    if has_short_pieces and lengths.count(1) > _TUNED.lone_share * len(lengths):
        [(usual, _)] = Counter(_GAP.findall(text)).most_common(1)
        text = _with_runs_joined(text, _TUNED.run)
        return _GAP.sub(lambda gap: gap[0] if len(gap[0]) > len(usual) and "\n" not in gap[0] else "", text)
    return _with_runs_joined(text, _TUNED.run_among_words if has_short_pieces else _TUNED.run)


def _with_runs_joined(text: str, least: int) -> str:
    def joined(run: re.Match[str]) -> str:
        characters = run[0].split()
        return "".join(characters) if len(characters) >= least and has_han(run[0]) else run[0]

    return _SPACED_OUT.sub(joined, text)


def _is_line_wrap(gap: re.Match[str], segmenter: Segmenter) -> bool:
    """Whether the gap is where a printed line was full: its neighbour is as long, or it cuts a character off a word."""
    text, (start, end) = gap.string, gap.span()
    separator = "\n" if "\n" in gap[0] else gap[0][0]
    length = _length_before(text, start, separator)
    if length < (_TUNED.narrow_line if separator == "\n" else _TUNED.line):
        return False
    if _TUNED.line <= length < _TUNED.longest_line:
        previous = _length_before(text, max(0, start - length - 1), separator)
        following = len(text[end : end + _TUNED.longest_line].partition(separator)[0])
        if min(abs(length - previous), abs(length - following)) <= _TUNED.line_difference * length:
            return True
    return _cuts_off_character(text[max(0, start - LONGEST_MATCH) : start], text[end : end + LONGEST_MATCH], segmenter)


def _length_before(text: str, end: int, separator: str) -> int:
    return len(text[max(0, end - _TUNED.longest_line) : end].rpartition(separator)[2])


def _cuts_off_character(before: str, after: str, segmenter: Segmenter) -> bool:
    """Whether a gap between the two leaves a lone character beside it, which is otherwise part of a word."""
    words = segmenter.cut_by_dictionary(before + after)
    if len(before) in itertools.accumulate(map(len, words)):
        return False
    left, right = segmenter.cut_by_dictionary(before), segmenter.cut_by_dictionary(after)
    return len(words) < len(left) + len(right) and 1 in (len(left[-1]), len(right[0]))
