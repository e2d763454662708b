"""How much of a text's prose is East Asian and how much alphabetic. Code and reference lists are not prose."""

import re
from dataclasses import dataclass

from cltc_spark.text.scripts import HAN, HANGUL, KANA


@dataclass(frozen=True, slots=True)
class _Weights:
    """A word's weight is against one East Asian character. A translation has about 1.7 for each English word."""

    word: float = 0.2  # of any word, as a text in any language may have names
    running_word: float = 1.5  # added for a lower-case word between spaces
    outside_prose: float = 0.02  # of a word or character in code or a reference, which counts if there is little else
    symbols_of_code: float = 0.2  # for each word, from which a sentence is code; set by judgement
    longest_reference: int = 400  # characters. A longer line that cites something is a paragraph
    sentence: int = 8  # words in a row, which are more than a name even if all are in capitals


_TUNED = _Weights()

_EAST_ASIAN = HAN + KANA + HANGUL + "\uff66-\uff9d"  # with half-width katakana
EAST_ASIAN_RUN = re.compile(f"[{_EAST_ASIAN}]+")
WORD = re.compile(rf"[^\W\d_{_EAST_ASIAN}]+")
# Not directly after East Asian text, where it is a loan: 寄 email 给他.
_RUNNING_WORD = re.compile(rf"(?<=[^{_EAST_ASIAN}] )(?:a|[a-zß-ÿ\u0370-\u06ff]{{2,}})(?=[,.]?(?: |\Z))")
_BRACKETED_NAME = re.compile(rf"(?<=[a-zA-Z] )\([^()]{{0,12}}?[{_EAST_ASIAN}]{{1,12}}")  # Chengdu (成都)
_CAPITALISED = re.compile(rf"(?<![^\s])(?:[A-Z][A-Za-z'’-]*+,?+ ){{{_TUNED.sentence},}}+")
_FUNCTION_WORD = re.compile(r" (?:the|of|and|to|that|is|was) ", re.IGNORECASE)

_LINES_WITHOUT_LETTERS = re.compile(r"\n[\s\d.,%+-]*\n")  # a table may have thousands
_FENCED = re.compile(r"```.*?```", re.DOTALL)
_LINE_END = re.compile(r"\n|(?=\[\d{1,3}\] ?\w)")  # a list of references may have lost its line breaks
_SENTENCE_END = re.compile(rf"(?<=[a-z]{{2}}[.?!]) (?=[A-Z])|[{_EAST_ASIAN}]{{5,}}")
_SYMBOL_OF_CODE = re.compile(r"[{}=<>\\|]|\w(?:[(\[_]|\.[a-z]{2}|::)|;\s*$| --?[a-z]|/\w+/", re.ASCII)
_LINE_OF_CODE = re.compile(
    r"\s*(?:#include|//|/\*|\$ |>>> |(?:import|return|def|class|package|SELECT|FROM|WHERE) |from \S+ import )"
    r"|\s*# [a-z]|\s+(?:if|elif|else|for|while|try|with)\b.*:\s*$"
)
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
# Authors with their initials, or the marks of a citation style.
_CITATION = re.compile(
    r"^\W*(?:\d{1,3}\W+)?(?:[A-Z][\w'-]+,? (?:[A-Z]\.? ?){1,3}[,.&(]|(?:[A-Z]\. ?){1,3}[A-Z][\w'-]+(?:,| and ))"
    r"|\b[A-Z]\.?,? et al\b|\[[A-Z]{1,2}(?:/OL)?\]|\d ?\(\d+\) ?[:,]|\b(?:pp|[Vv]ol)\. ?\d|\b(?:doi|DOI|arXiv)\b"
)
_REFERENCES_HEADING = re.compile(
    r"\W*(?:参考|參考|引用)(?:文献|文獻|资料|資料|书目|書目)\W*$|\W*(?i:references|bibliography)\W*$"
)


def east_asian_share(text: str) -> float:
    """From 0 to 1: the East Asian part of the weight of the text's prose."""
    if not EAST_ASIAN_RUN.search(text):
        return 0
    text = _BRACKETED_NAME.sub("", _LINES_WITHOUT_LETTERS.sub("\n", text))
    east_asian, alphabetic = _TUNED.outside_prose * _characters(text), _TUNED.outside_prose * len(WORD.findall(text))
    in_references = False
    for line in filter(None, _LINE_END.split(_FENCED.sub("\n", text))):
        in_references = in_references or _REFERENCES_HEADING.match(line) is not None
        is_short = len(line) <= _TUNED.longest_reference
        is_reference = is_short and _YEAR.search(line) and (in_references or _CITATION.search(line))
        if not is_reference or "。" in line:  # Chinese references have the Latin full stop
            east_asian += _characters(line)
        if not (is_reference or _LINE_OF_CODE.match(line)):
            alphabetic += sum(map(_alphabetic_weight, _SENTENCE_END.split(line)))
    return east_asian / (east_asian + alphabetic) if east_asian else 0


def _characters(text: str) -> int:
    return sum(map(len, EAST_ASIAN_RUN.findall(text)))


def _alphabetic_weight(sentence: str) -> float:
    words = len(WORD.findall(sentence))
    if not words or len(_SYMBOL_OF_CODE.findall(sentence)) >= _TUNED.symbols_of_code * words:
        return 0
    running = len(_RUNNING_WORD.findall(sentence))
    running += sum(run.count(" ") for run in _CAPITALISED.findall(sentence) if _FUNCTION_WORD.search(run))
    return _TUNED.word * words + _TUNED.running_word * running
