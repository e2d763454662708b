"""The language of a text: by its script for Chinese, Japanese and Korean, and by CLD2 for the rest."""

import re
import unicodedata
from collections.abc import Collection, Sequence

import pycld2

from cltc_spark.text.scripts import COMMON_HAN, HAN, HANGUL, KANA, RARE_HAN, has_kana_or_hangul

UNDETERMINED = "und"

_WINDOW = 160  # characters, read at three places in a long text

_IDEOGRAPH_RUN = re.compile(f"[{COMMON_HAN}{RARE_HAN}]+")  # not 〇, which GB2312 lacks although Chinese uses it
_MUCH_HAN = re.compile(f"[{HAN}]{{5}}")
_KANA_LETTER = re.compile(f"[{KANA}]")
_HANGUL_LETTER = re.compile(f"[{HANGUL}]")
_EAST_ASIAN_RUN = re.compile(f"[{HAN}{KANA}{HANGUL}]+")
_GLOSS = re.compile(rf"(?<=[a-zA-Z] )\([^()]{{0,12}}?[{HAN}{KANA}{HANGUL}]+")  # Chengdu (成都)
_WORD = re.compile(rf"[^\W\d_{HAN}{KANA}{HANGUL}]+")
_RUNNING_WORD = re.compile(r"(?<= )[a-zß-ÿ\u0430-\u044f]+(?=[,.]?(?: |\Z))")
_NON_LATIN_LETTER = re.compile(r"[^\W\d_\x00-\u024f\u1e00-\u1eff]")

_PLAINLY_CHINESE_BYTES = 2  # of UTF-8 for each character
_MUCH_NOT_ASCII_BYTES = 1.2
_MORE_THAN_A_FEW_NAMES = 48  # characters
_NAME_WEIGHT = 0.2  # against one Chinese character
_RUNNING_WORD_WEIGHT = 1.5
_LEAST_KANA_SHARE = 0.05
_LEAST_HANGUL_SHARE = 0.2

# On a few words CLD2 often takes names for a rare language, and seldom for a common one.
_COMMON_LANGUAGES = frozenset({"de", "en", "es", "fr", "it", "nl", "pl", "pt", "tr", "vi"})
_WORDS_IF_COMMON = 5
_WORDS_IF_RARE = 14
_EAST_ASIAN_LANGUAGES = ("ja", "ko", "zh")
_ISO_CODES = {"iw": "he", "jw": "jv", "sco": "en", "un": UNDETERMINED, "zh-Hant": "zh", "zzp": "en"}


def detect(texts: Sequence[str], expected: Collection[str] = ("en", "zh")) -> list[str]:
    """An ISO 639-1 code for each text, or "und". The `expected` languages get the benefit of the doubt."""
    # Sorted, so that a set gives the same answers in every process.
    alphabetic = sorted((code for code in expected if code not in _EAST_ASIAN_LANGUAGES), key=lambda c: (c != "en", c))
    han_language = "ja" if "ja" in expected and "zh" not in expected else "zh"
    return [_language(text, alphabetic, han_language) for text in texts]


def _language(text: str, alphabetic: list[str], han_language: str) -> str:
    sample = _sample(text)
    if not sample.isascii():
        if _is_plainly_chinese(sample):
            return "zh"
        sample = unicodedata.normalize("NFKC", sample)
        if _is_east_asian(sample):
            return _east_asian_language(sample, han_language)
    return _alphabetic_language(sample, alphabetic)


def _sample(text: str) -> str:
    if len(text) <= 3 * _WINDOW:
        return text
    third = len(text) // 3
    return f"{text[:_WINDOW]} {text[third : third + _WINDOW]} {text[2 * third : 2 * third + _WINDOW]}"


def _is_plainly_chinese(sample: str) -> bool:
    """A shortcut for most articles, which reads every fourth character."""
    probe = sample[::4]
    return (
        len(sample) > _WINDOW
        and len(probe.encode(errors="ignore")) > _PLAINLY_CHINESE_BYTES * len(probe)
        and _MUCH_HAN.search(probe) is not None
        and not has_kana_or_hangul(probe)
    )


def _is_east_asian(sample: str) -> bool:
    """Names and code occur in any language, so it is lower-case running words that speak for another script."""
    if not _EAST_ASIAN_RUN.search(sample):
        return False
    characters = sum(map(len, _EAST_ASIAN_RUN.findall(_GLOSS.sub("", sample))))
    if characters > min(len(sample) / 3, _MORE_THAN_A_FEW_NAMES):
        return True
    running = len(_RUNNING_WORD.findall(sample))
    return characters > _RUNNING_WORD_WEIGHT * running + _NAME_WEIGHT * len(_WORD.findall(sample))


def _east_asian_language(sample: str, han_language: str) -> str:
    kana, hangul = _KANA_LETTER.findall(sample), len(_HANGUL_LETTER.findall(sample))
    han = "".join(_IDEOGRAPH_RUN.findall(sample))
    letters = len(han) + len(kana) + hangul
    if hangul > max(len(kana), _LEAST_HANGUL_SHARE * letters):
        return "ko"
    if len(kana) > len(han):
        return "ja"
    # Kanji that only Japan writes, such as 済, against characters that only Chinese has, such as 济.
    japanese, chinese = _missing_from(han, "gb2312", "cp950"), _missing_from(han, "cp932")
    lead = len(japanese - chinese) - len(chinese)
    if lead > _LEAST_KANA_SHARE * len(set(han)):
        return "ja"
    # Chinese shop signs and headlines borrow の.
    if len(kana) - kana.count("の") > _LEAST_KANA_SHARE * letters + max(-lead, 0):
        return "ja"
    return "zh" if chinese else han_language


def _missing_from(han: str, *charsets: str) -> set[str]:
    return set(han).difference(*(han.encode(charset, "ignore").decode(charset) for charset in charsets))


def _alphabetic_language(sample: str, expected: list[str]) -> str:
    text = " ".join(sample.split())
    if not text.isprintable():  # CLD2 refuses control characters
        text = "".join(filter(str.isprintable, text))
    if len(text.encode()) > _MUCH_NOT_ASCII_BYTES * len(text):
        words = text.split()
        other_script = list(filter(_NON_LATIN_LETTER.search, words))
        if len(other_script) > len(words) / 3:
            # Latin names and code would mislead CLD2, and no language in the Latin script deserves the doubt.
            return _ask_cld2(" ".join(other_script), bestEffort=True, hintLanguageHTTPHeaders=",".join(expected))[1]
    return _latin_language(text, expected)


def _latin_language(text: str, expected: list[str]) -> str:
    reliable, code = _ask_cld2(text)
    if code in expected:
        return code
    words = _WORD.findall(text)
    if reliable and len(words) >= (_WORDS_IF_COMMON if code in _COMMON_LANGUAGES else _WORDS_IF_RARE):
        return code
    # Hardly any plain letters: there are no words, or they are another script in an encoding that was misread.
    letters = "".join(words)
    if len(letters.encode("ascii", "ignore")) <= len(letters) / 3:
        return UNDETERMINED
    _, guess = _ask_cld2(text, bestEffort=True, hintLanguageHTTPHeaders=",".join(expected))
    return guess if guess in expected or not expected else expected[0]


def _ask_cld2(text: str, **options: str | bool) -> tuple[bool, str]:
    reliable, _, found = pycld2.detect(text, isPlainText=True, **options)
    # CLD2 orders by share of the text alone, which lets a weak match on names come first.
    _, code, _, _ = max(found, key=lambda language: language[2] * language[3])
    return reliable, UNDETERMINED if code.startswith("xx") else _ISO_CODES.get(code, code)
