"""The language of most of a text's prose: by its script for Chinese, Japanese and Korean, or else by `alphabetic`."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from cltc_spark.text.alphabetic import likeliest, plainly_expected
from cltc_spark.text.prose import EAST_ASIAN_RUN, WORD, east_asian_share
from cltc_spark.text.regional import is_chinese_variant
from cltc_spark.text.scripts import (
    COMMON_HAN,
    COMMON_HAN_LEAD_BYTES,
    HANGUL,
    KANA,
    RARE_HAN,
    has_common_han,
    has_kana_or_hangul,
)

UNDETERMINED = "und"


@dataclass(frozen=True, slots=True)
class _Thresholds:
    """All are set by judgement. No measurement of them is on record."""

    window: int = 160  # characters, read at three places in a long text
    glance: int = 40  # the same for a first look, which is enough for most texts in an expected language
    probe: int = 120  # characters that the shortcut for Chinese reads
    probe_characters: int = 20  # the Chinese ones among them that it needs
    longest_weighed: int = 10_000  # characters. Of a longer text, this many are weighed,
    parts: int = 20  # in so many parts
    non_latin_bytes: float = 1.2  # the UTF-8 bytes for each character above which words in other scripts are looked for
    accented_share: float = 0.7  # of the letters, above which they are no words
    japanese_share: float = 0.05  # of kana, or of kanji that only Japanese has, above which a text is Japanese
    korean_share: float = 0.2  # of Hangul, above which a text is Korean
    # A text with this many characters that Japanese lacks is Chinese, if kana and Hangul are below this share of it.
    chinese_only: int = 5
    quoted_share: float = 0.3
    # They may be up to half of it if this share of the Chinese characters is such. In Simplified text it is a quarter.
    simplified_share: float = 0.15


_TUNED = _Thresholds()

_IDEOGRAPH_RUN = re.compile(f"[{COMMON_HAN}{RARE_HAN}]+")  # not 〇, which GB2312 lacks although Chinese uses it
_KANA_LETTER = re.compile(f"[{KANA}]")
_HANGUL_LETTER = re.compile(f"[{HANGUL}]")
_NON_LATIN_LETTER = re.compile(r"[^\W\d_\x00-\u024f\u1e00-\u1eff]")
_WESTERN_ACCENTED = re.compile("[À-ÿ]")
# All bytes but those that start an alphabetic letter in UTF-8: ASCII letters, and U+00C0 to U+1FFF.
_NOT_STARTING_LETTER = bytes(byte for byte in range(256) if not (bytes([byte]).isalpha() or 0xC3 <= byte <= 0xE1))
_NOT_STARTING_HAN = bytes(byte for byte in range(256) if byte not in COMMON_HAN_LEAD_BYTES)

_EAST_ASIAN_LANGUAGES = ("ja", "ko", "zh")


def detect(texts: Sequence[str], expected: Collection[str] = ("en", "zh")) -> list[str]:
    """An ISO 639-1 code for each text, or "und". An unclear text gets one of the `expected` languages."""
    # Sorted, so that a set gives the same answers in every process.
    alphabetic = sorted((code for code in expected if code not in _EAST_ASIAN_LANGUAGES), key=lambda c: (c != "en", c))
    han_language = "ja" if "ja" in expected and "zh" not in expected else "zh"
    return [_language(text, alphabetic, han_language) for text in texts]


def _language(text: str, alphabetic: list[str], han_language: str) -> str:
    if text.isascii():
        return _alphabetic_language(text, alphabetic)
    if _is_plainly_chinese(text):
        return "zh"
    if has_common_han(text) or EAST_ASIAN_RUN.search(_sample(text)):
        text = _spread(text)
        east_asian = "".join(EAST_ASIAN_RUN.findall(text))
        if _outweighs_any_words(len(east_asian), text) or east_asian_share(text) > 0.5:
            return _east_asian_language(unicodedata.normalize("NFKC", _sample(east_asian)), han_language)
        text = EAST_ASIAN_RUN.sub(" ", text)
    return _alphabetic_language(text, alphabetic)


def _sample(text: str, window: int = _TUNED.window) -> str:
    third = len(text) // 3
    if len(text) <= 3 * window:
        return text
    return f"{text[:window]} {text[third : third + window]} {text[2 * third : 2 * third + window]}"


def _spread(text: str) -> str:
    """The text, or equal parts from all over a very long one."""
    if len(text) <= _TUNED.longest_weighed:
        return text
    part, step = _TUNED.longest_weighed // _TUNED.parts, len(text) // _TUNED.parts
    return "\n".join(text[start : start + part] for start in range(0, len(text), step))


def _is_plainly_chinese(text: str) -> bool:
    """A shortcut for most articles, which reads characters at equal steps through the whole text.

    Where the prose is half Chinese and half English, there are over twice as many letters as Chinese characters.
    """
    if len(text) <= _TUNED.window:
        return False
    probe = text[:: max(4, len(text) // _TUNED.probe)]
    utf8 = probe.encode(errors="ignore")
    characters = len(utf8.translate(None, _NOT_STARTING_HAN))
    return characters > max(_TUNED.probe_characters, _letters(utf8)) and not has_kana_or_hangul(probe)


def _outweighs_any_words(characters: int, text: str) -> bool:
    """A shortcut that saves weighing. A word of prose weighs under two characters, and has over four letters."""
    return characters > _letters(text.encode(errors="ignore")) / 2


def _letters(utf8: bytes) -> int:
    return len(utf8.translate(None, _NOT_STARTING_LETTER))


def _east_asian_language(sample: str, han_language: str) -> str:
    kana, hangul = _KANA_LETTER.findall(sample), len(_HANGUL_LETTER.findall(sample))
    han = "".join(_IDEOGRAPH_RUN.findall(sample))
    letters = len(han) + len(kana) + hangul
    # Only Japanese has 済, so the Chinese character sets lack it. Only Chinese has 济.
    not_chinese, not_japanese = _missing_from(han, "gb2312", "cp950"), _missing_from(han, "cp932")
    chinese_only, quoted = sum(map(han.count, not_japanese)), len(kana) + hangul
    if chinese_only >= _TUNED.chinese_only and quoted < _TUNED.quoted_share * letters:
        return "zh"
    if chinese_only > max(1, _TUNED.simplified_share * len(han)) and quoted <= len(han):
        return "zh"
    if hangul > max(len(kana), _TUNED.korean_share * letters):
        return "ko"
    if len(kana) > len(han):
        return "ja"
    japanese_only = [character for character in not_chinese - not_japanese if not is_chinese_variant(character)]
    japanese_lead = len(japanese_only) - len(not_japanese)
    if japanese_lead > _TUNED.japanese_share * len(set(han)):
        return "ja"
    # Chinese shop signs and headlines borrow の, so it counts only where Japanese has all the other characters.
    if len(kana) - kana.count("の") > _TUNED.japanese_share * letters + max(-japanese_lead, 0):
        return "ja"
    if not_japanese:
        return "zh"
    return "ja" if "の" in kana else han_language


def _missing_from(han: str, *charsets: str) -> set[str]:
    return set(han).difference(*(han.encode(charset, "ignore").decode(charset) for charset in charsets))


def _alphabetic_language(text: str, expected: list[str]) -> str:
    if len(text) > _TUNED.window:
        glance = _in_main_script(_sample(text, _TUNED.glance))
        if _has_words(glance) and (code := plainly_expected(glance, expected)):
            return code
    sample = _in_main_script(_sample(text))
    return (_has_words(sample) and likeliest(sample, expected)) or UNDETERMINED


def _in_main_script(sample: str) -> str:
    """Without the Latin words of a text in another script, as names and code would mislead."""
    text = unicodedata.normalize("NFKC", sample)
    if len(text.encode(errors="ignore")) > _TUNED.non_latin_bytes * len(text):
        words = text.split()
        other_script = list(filter(_NON_LATIN_LETTER.search, words))
        if len(other_script) > len(words) / 3:
            return " ".join(other_script)
    return text


def _has_words(sample: str) -> bool:
    """Not if nearly all its letters are accented: that is another alphabet, which was decoded as Windows-1252."""
    if accented := 0 if sample.isascii() else len(_WESTERN_ACCENTED.findall(sample)):
        return accented <= _TUNED.accented_share * sum(map(str.isalpha, sample))
    return WORD.search(sample) is not None
