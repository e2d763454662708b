"""What the names and keywords of classes need from their scripts."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

import regex

from cltc_spark.bridge.lexicon.terms import chinese_terms
from cltc_spark.text.language import detect
from cltc_spark.text.normalise import clean
from cltc_spark.text.regional import is_traditional, mainland_term
from cltc_spark.text.scripts import has_han
from cltc_spark.text.settings import TextSettings

_ALPHANUMERIC_RUN = regex.compile(r"[\p{L}\p{N}]+")
_OTHER_LETTER = regex.compile(r"[^\P{L}\p{Latin}]")


def keeping_whole(text: TextSettings, keywords: Sequence[str]) -> TextSettings:
    """The settings under which the segmenter does not cut the Chinese keywords."""
    if "zh" not in text.languages:
        return text
    words = [word for keyword in keywords for word in _ALPHANUMERIC_RUN.findall(clean(keyword))]
    words = [word for word in words if len(word) > 1 and has_han(word)]
    terms = chinese_terms([mainland_term(word) if text.repairs and is_traditional(word) else word for word in words])
    return replace(text, terms=tuple(sorted({*text.terms, *terms})))


def likely_languages(phrases: Sequence[str], text: TextSettings) -> list[str]:
    """Those that the phrases may be in. A word in Latin letters seldom tells its language, so those are read as one."""
    texts = list(map(clean, phrases))
    latin = " ".join(phrase for phrase in texts if not _OTHER_LETTER.search(phrase))
    others = [phrase for phrase in texts if _OTHER_LETTER.search(phrase)]
    return [code for code, _ in Counter(detect([latin, *others], text.languages)).most_common()] if phrases else []


def joint_language(phrases: Sequence[str], guess: str, languages: Collection[str]) -> str:
    """`guess` is the language of most phrases, each on its own. Many Japanese words are Chinese ones too."""
    if guess == "zh" and "ja" in languages and detect([clean(" ".join(phrases))]) == ["ja"]:
        return "ja"
    return guess
