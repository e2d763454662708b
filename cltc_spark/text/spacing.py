"""Removes the spaces and line breaks that OCR and PDF extraction leave inside Chinese words.

Spaces between whole words or phrases stay, as they are boundaries.
"""

import itertools
import re
from collections import Counter
from dataclasses import dataclass

from cltc_spark.text.scripts import COMMON_HAN, has_han
from cltc_spark.text.segmenters import Segmenter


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
    longest_line: int = 120  # a longer one is a paragraph
    # Wrapped text has a gap every line or two. Sparser gaps are the ends of headings, unless the text is one paragraph.
    characters_per_gap: int = 80
    paragraph: int = 300


_TUNED = _Thresholds()
_CONTEXT = 4  # characters on each side of a gap, which is enough for an idiom

_GAP = re.compile(rf"\s(?<=[{COMMON_HAN}]\s)\s*(?=[{COMMON_HAN}])")  # white space between Chinese characters
# The gaps that may be stray. `re` finds a pattern that starts with one fixed character five times as fast.
_LINE_BREAK = re.compile(rf"\n(?:(?<=[{COMMON_HAN}]\n)|(?<=[{COMMON_HAN}][ \r]\n))\s*(?=[{COMMON_HAN}])")
_SPACE_AFTER_LINE = re.compile(rf" (?<=[{COMMON_HAN}] )(?= ?[{COMMON_HAN}])(?<=[^ \n]{{{_TUNED.line}}} ) ?")
_LINE_ENDS = {"\n": _LINE_BREAK, " ": _SPACE_AFTER_LINE}
_LONE_AFTER_SPACE = re.compile(rf" [{COMMON_HAN}]\s+[{COMMON_HAN}]")
_LONE_AFTER_ANY_SPACE = re.compile(rf"\s[{COMMON_HAN}]\s+[{COMMON_HAN}]")
# Lone characters, all the same space apart. Punctuation may cling to them.
_LONE = r"[（“《]?\S[，。、；：！？）”》]?(?!\S)"
_SPACED_OUT = re.compile(rf"\s{_LONE}(\s{{1,4}}){_LONE}(?:\1{_LONE})+")


def without_stray_spaces(text: str, segmenter: Segmenter) -> str:
    middle = len(text) // 2
    # Other spaces than the plain one are slow to find, so they count only where the text's middle is spaced out.
    if _LONE_AFTER_SPACE.search(text) or _LONE_AFTER_ANY_SPACE.search(text, middle - _TUNED.line, middle + _TUNED.line):
        text = _without_letter_spacing(text)
    least = max(1, (len(text) - _TUNED.paragraph) / _TUNED.characters_per_gap)
    for separator, pattern in _LINE_ENDS.items():
        if text.count(separator) >= least and len(gaps := list(pattern.finditer(text))) >= least:
            text = _unwrapped(text, gaps, separator, segmenter)
    return text


def _without_letter_spacing(text: str) -> str:
    """Joins 银 行 贷 款. In a text that is all spaced out, a wider space than the usual one is a boundary."""
    lengths = list(map(len, filter(has_han, text.split())))
    has_short_pieces = sum(lengths) < _TUNED.word_length * len(lengths)
    if has_short_pieces and lengths.count(1) > _TUNED.lone_share * len(lengths):
        [(usual, _)] = Counter(_GAP.findall(text)).most_common(1)
        text = _with_runs_joined(text, _TUNED.run)
        return _GAP.sub(lambda gap: gap[0] if len(gap[0]) > len(usual) and "\n" not in gap[0] else "", text)
    return _with_runs_joined(text, _TUNED.run_among_words if has_short_pieces else _TUNED.run)


def _with_runs_joined(text: str, least: int) -> str:
    def joined(run: re.Match[str]) -> str:
        characters = run[0].split()
        return run[0][0] + "".join(characters) if len(characters) >= least and has_han(run[0]) else run[0]

    return _SPACED_OUT.sub(joined, f" {text}")[1:]


def _unwrapped(text: str, gaps: list[re.Match[str]], separator: str, segmenter: Segmenter) -> str:
    """Joins where a printed line was full: its neighbour is as long, or the gap cuts a character off a word."""
    pieces, done = [], 0
    for gap in gaps:
        start, end = gap.span()
        line_start = text.rfind(separator, 0, start) + 1
        length = start - line_start
        if length < _TUNED.narrow_line:
            continue
        is_full = False
        if _TUNED.line <= length <= _TUNED.longest_line:
            previous = line_start - 2 - text.rfind(separator, 0, max(0, line_start - 1))
            following = text.find(separator, end) % (len(text) + 1) - end  # the last line ends with the text
            slack = _TUNED.line_difference * length
            is_full = abs(length - previous) <= slack or abs(length - following) <= slack
        start -= text[start - 1] in " \r"
        if is_full or _cuts_off_character(text[start - _CONTEXT : start], text[end : end + _CONTEXT], segmenter):
            pieces.append(text[done:start])
            done = end
    return "".join([*pieces, text[done:]]) if pieces else text


def _cuts_off_character(before: str, after: str, segmenter: Segmenter) -> bool:
    """Whether a gap between the two leaves a lone character beside it, which is otherwise part of a word."""
    words = segmenter.cut_by_dictionary(before + after)
    if len(before) in itertools.accumulate(map(len, words)):
        return False
    left, right = segmenter.cut_by_dictionary(before), segmenter.cut_by_dictionary(after)
    return len(words) < len(left) + len(right) and 1 in (len(left[-1]), len(right[0]))
