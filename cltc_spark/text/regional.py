"""Taiwan's and Hong Kong's spellings and terms, as the mainland writes them: 軟體 becomes 软件, and not 软体."""

import functools
import importlib.metadata
import itertools
import operator
import re
import unicodedata
from collections.abc import Iterator

import opencc

from cltc_spark.text.normalise import changed_characters, converted
from cltc_spark.text.scripts import RARE_HAN
from cltc_spark.text.segmenters import Segmenter

# About a third of a Traditional text's characters have a Simplified form. Far fewer are a name or a quotation.
_TRADITIONAL_SHARE = 0.07
# OpenCC also changes everyday words that have another sense in computing, such as 程序 (procedure) and 核心 (core).
# So a term is changed only if the mainland's is far commoner, by the frequencies in jieba's dictionary. The limits were
# set by reading OpenCC's list: 程式 (program) is changed, but not 变数 or 连线, which have other everyday senses.
_TIMES_COMMONER = 5
_EVERYDAY_FREQUENCY = 100  # from which the mainland uses the regional term too,
_TIMES_COMMONER_IF_EVERYDAY = 20  # and this applies
_COMMON_FREQUENCY = 200  # from which it is a mainland word too, such as 资讯, and always stays
_LEAST_FREQUENCY = 3 * _TIMES_COMMONER  # jieba gives 3 to the words that it has no count of
_COUNTED_WORD = re.compile(r"(?m)^(\S+) ([4-9]|\d\d+) (\w+)$")
_NAME_TAGS = ("nr", "ns")  # of people and places
_CHUNK_CHARACTERS = 2**16


def mainland_characters(text: str) -> str:
    """As `normalise.simplified`, but also for regional forms."""
    if not _foreign_character().search(text):
        return text
    text = unicodedata.normalize("NFC", text)  # for the rare compatibility ideographs
    standard = _variant().sub(lambda found: _variants()[found[0]], text)
    if not is_traditional(text):
        return converted(standard, "t2s")
    # Unlike "t2s", this tells the two senses of 著 apart. It would read the 么 of 什么 as 幺.
    return converted(standard.replace("么", "麼"), "tw2s")


def mainland_term(word: str) -> str:
    """The mainland's term for one whole word, or else the word in Simplified characters."""
    spelled = converted(word, "t2s")
    return _terms().get(spelled, spelled)


def is_traditional(text: str) -> bool:
    characters = (len(text.encode(errors="ignore")) - len(text)) / 2  # a Chinese one has three bytes
    return len(_foreign_character().findall(text)) > _TRADITIONAL_SHARE * max(0, characters)


def is_chinese_variant(character: str) -> bool:
    """Whether it is a Traditional or regional form, such as 啓, which the Big5 character set may lack."""
    return character in changed_characters("t2s") or character in _variants()


def with_mainland_terms(text: str, segmenter: Segmenter) -> str:
    """For a Traditional text after `mainland_characters`. The user's own terms are left as they are."""
    by_opening = _terms_by_opening()
    openings = map(operator.add, text, text[1:])
    pieces, done = [], 0
    for start in itertools.compress(itertools.count(), map(by_opening.__contains__, openings)):
        for term in by_opening[text[start : start + 2]]:
            end = start + len(term)
            if start >= done and text.startswith(term, start) and segmenter.is_whole(text, start, end):
                pieces += [text[done:start], term if term in segmenter.terms else _terms()[term]]
                done = end
    return "".join([*pieces, text[done:]])


@functools.cache
def _variants() -> dict[str, str]:
    """The regional characters that "t2s" leaves, such as 衞, and that the mainland does not use."""
    regional = changed_characters("hk2s") | changed_characters("tw2s")
    standard = changed_characters("t2s")
    return {old: new for old, new in regional.items() if old not in standard and not old.encode("gb2312", "ignore")}


@functools.cache
def _variant() -> re.Pattern[str]:
    return re.compile(f"[{''.join(_variants())}]")


@functools.cache
def _foreign_character() -> re.Pattern[str]:
    return re.compile(f"[{''.join(changed_characters('t2s') | _variants())}{RARE_HAN}]")


@functools.cache
def _terms() -> dict[str, str]:
    """Each regional term, in Simplified characters, and the mainland's.

    OpenCC cannot list its terms, so they are found by converting the mainland's words there and back.
    """
    there, spell, back = (opencc.OpenCC(name).convert for name in ("s2twp", "tw2s", "tw2sp"))  # large, so not kept
    pairs: dict[str, tuple[int, str]] = {}
    for entries in _dictionary():
        common = [entry for entry in entries if entry[1] >= _LEAST_FREQUENCY]
        regional = there("\n".join(word for word, _, _ in common))
        for (word, frequency, tag), original, term in zip(
            common, regional.split("\n"), spell(regional).split("\n"), strict=False
        ):
            is_short_name = len(term) == 2 and tag.startswith(_NAME_TAGS)  # 布林 is Boole, but 布林肯 is Blinken
            if term != word and len(term) > 1 and not is_short_name and back(original) == word:
                pairs[term] = max((frequency, word), pairs.get(term, (0, "")))
    own = {word: frequency for entries in _dictionary() for word, frequency, _ in entries if word in pairs}
    return {term: word for term, (frequency, word) in pairs.items() if _is_far_commoner(frequency, own.get(term, 0))}


def _is_far_commoner(mainland: int, regional: int) -> bool:
    times = _TIMES_COMMONER if regional < _EVERYDAY_FREQUENCY else _TIMES_COMMONER_IF_EVERYDAY
    return regional < _COMMON_FREQUENCY and mainland > times * regional


@functools.cache
def _terms_by_opening() -> dict[str, list[str]]:
    """By their first two characters, the longest first."""
    by_opening: dict[str, list[str]] = {}
    for term in sorted(_terms(), key=len, reverse=True):
        by_opening.setdefault(term[:2], []).append(term)
    return by_opening


def _dictionary() -> Iterator[list[tuple[str, int, str]]]:
    """jieba's words with their frequencies and parts of speech, a few at a time. Those without a count are left out."""
    path = importlib.metadata.distribution("jieba").locate_file("jieba/dict.txt")  # jieba is slow to import
    with open(str(path), encoding="utf-8") as file:
        while lines := file.read(_CHUNK_CHARACTERS) + file.readline():
            yield [(word, int(frequency), tag) for word, frequency, tag in _COUNTED_WORD.findall(lines)]
