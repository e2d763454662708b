"""Puts spaces between the words of the languages, other than Chinese, whose spaces do not separate them."""

import re
from collections.abc import Callable

from cltc_spark.text.morphemes import spaced_japanese, spaced_korean
from cltc_spark.text.scripts import HAN, HANGUL, KANA, SOUTHEAST_ASIAN

CUT_LETTER = re.compile(f"[{HAN}{KANA}{HANGUL}{SOUTHEAST_ASIAN}]")  # a token that has one is a whole word
_SOUTHEAST_ASIAN_RUN = re.compile(f"[{SOUTHEAST_ASIAN}]+")


def _spaced_by_icu(text: str) -> str:
    """ICU picks its dictionary by the script. It gets no other script, as it would leave a Latin name attached."""
    from icu4py.breakers import WordBreaker

    composed = text.replace("\u0e4d\u0e32", "\u0e33").replace("\u0ecd\u0eb2", "\u0eb3")  # NFKC splits the vowel "am"
    return _SOUTHEAST_ASIAN_RUN.sub(lambda run: f" {' '.join(WordBreaker(run[0], 'und'))} ", composed)


CUTTERS: dict[str, Callable[[str], str]] = {
    "ja": spaced_japanese,
    "ko": spaced_korean,
    **dict.fromkeys(["km", "lo", "my", "th"], _spaced_by_icu),
}
