"""Scripts, and the languages that use them. A script's constant is the inside of a regular expression's class."""

import functools
import re

import regex

# Unicode's script Han, as ranges, because `re` has no \p{Han} and is faster than `regex`.
COMMON_HAN = "\u3400-\u4dbf\u4e00-\u9fff"  # the unified ideographs and their extension A
RARE_HAN = "\uf900-\ufaff\U00020000-\U0003ffff"  # the compatibility ideographs and the later extensions
_HAN_SYMBOLS = "\u2e80-\u2fd5\u3005\u3007\u3021-\u3029\u3038-\u303b"  # radicals, numerals such as 〇, and 々
HAN = COMMON_HAN + RARE_HAN + _HAN_SYMBOLS

KANA = "\u3041-\u3096\u30a1-\u30fa"
HANGUL = "\uac00-\ud7a3"
# The letters and marks of Thai, Lao, Burmese and Khmer, without their digits, punctuation and signs for repetition.
SOUTHEAST_ASIAN = (
    "\u0e01-\u0e3a\u0e40-\u0e45\u0e47-\u0e4e\u0e81-\u0ec4\u0ec8-\u0ece\u0edc-\u0edf\u1000-\u103f\u1780-\u17d3"
)
ALSO_IN_LATIN = frozenset(["be", "kk", "mn", "sr"])  # languages whose usual script is another

COMMON_HAN_LEAD_BYTES = range(0xE4, 0xEA)  # in UTF-8
_HAN_CHARACTER = re.compile(f"[{HAN}]")
_KANA_OR_HANGUL = re.compile(f"[{KANA}{HANGUL}]")


def has_han(text: str) -> bool:
    return _HAN_CHARACTER.search(text) is not None


def has_common_han(text: str) -> bool:
    """For long alphabetic text, where it is several times faster than `has_han`. It finds U+4000 to U+9FFF."""
    return not text.isascii() and any(map(text.encode(errors="ignore").__contains__, COMMON_HAN_LEAD_BYTES))


def has_kana_or_hangul(text: str) -> bool:
    return _KANA_OR_HANGUL.search(text) is not None


@functools.lru_cache(1024)
def script_of(language: str) -> str:
    """The language's usual script, as an ISO 15924 code."""
    import langcodes  # most jobs in English and Chinese do not need it

    return str(langcodes.Language.get(language).maximize().script) if langcodes.tag_is_valid(language) else "Latn"


@functools.cache
def letter_of(script: str) -> "regex.Pattern[str] | None":
    """Finds a letter of the script. None for a code that Unicode does not have, such as Jpan, which is a mixture."""
    try:
        return regex.compile(rf"[\p{{Script={script}}}&&\p{{L}}]", regex.VERSION1)
    except regex.error:
        return None
