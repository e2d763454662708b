"""The language of a text: by its script for Chinese, Japanese and Korean, and by CLD2 for the rest."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import pycld2

from cltc_spark.text.scripts import COMMON_HAN, HAN, HANGUL, KANA, RARE_HAN, has_kana_or_hangul

UNDETERMINED = "und"


@dataclass(frozen=True, slots=True)
class _Thresholds:
    """All are set by judgement. No measurement of them is on record."""

    window: int = 160  # characters, read at three places in a long text
    chinese_bytes: int = 2  # the UTF-8 bytes for each character above which the shortcut for Chinese applies
    non_latin_bytes: float = 1.2  # the same, above which words in other scripts are looked for
    east_asian_characters: int = 48  # more than this are not only a few names in another language
    word_weight: float = 0.2  # of any alphabetic word, against one East Asian character
    running_word_weight: float = 1.5  # added for a lower-case word between spaces
    japanese_share: float = 0.05  # of kana, or of kanji that only Japanese has, above which a text is Japanese
    korean_share: float = 0.2  # of Hangul, above which a text is Korean
    # The words needed to accept CLD2's answer. In a short text it often takes names for a rare language.
    words_if_common: int = 5
    words_if_rare: int = 14


_TUNED = _Thresholds()

_IDEOGRAPH_RUN = re.compile(f"[{COMMON_HAN}{RARE_HAN}]+")  # not 〇, which GB2312 lacks although Chinese uses it
_FIVE_HAN = re.compile(f"[{HAN}]{{5}}")
_KANA_LETTER = re.compile(f"[{KANA}]")
_HANGUL_LETTER = re.compile(f"[{HANGUL}]")
_EAST_ASIAN_RUN = re.compile(f"[{HAN}{KANA}{HANGUL}]+")
_BRACKETED_NAME = re.compile(rf"(?<=[a-zA-Z] )\([^()]{{0,12}}?[{HAN}{KANA}{HANGUL}]+")  # Chengdu (成都)
_WORD = re.compile(rf"[^\W\d_{HAN}{KANA}{HANGUL}]+")
_RUNNING_WORD = re.compile(r"(?<= )[a-zß-ÿ\u0430-\u044f]+(?=[,.]?(?: |\Z))")
_NON_LATIN_LETTER = re.compile(r"[^\W\d_\x00-\u024f\u1e00-\u1eff]")

_COMMON_LANGUAGES = frozenset({"de", "en", "es", "fr", "it", "nl", "pl", "pt", "tr", "vi"})
_EAST_ASIAN_LANGUAGES = ("ja", "ko", "zh")
_ISO_CODES = {"iw": "he", "jw": "jv", "sco": "en", "un": UNDETERMINED, "zh-Hant": "zh", "zzp": "en"}


def detect(texts: Sequence[str], expected: Collection[str] = ("en", "zh")) -> list[str]:
    """An ISO 639-1 code for each text, or "und". An unclear text gets one of the `expected` languages."""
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
    window, third = _TUNED.window, len(text) // 3
    if len(text) <= 3 * window:
        return text
    return f"{text[:window]} {text[third : third + window]} {text[2 * third : 2 * third + window]}"


def _is_plainly_chinese(sample: str) -> bool:
    """A shortcut for most articles, which reads every fourth character."""
    probe = sample[::4]
    return (
        len(sample) > _TUNED.window
        and len(probe.encode(errors="ignore")) > _TUNED.chinese_bytes * len(probe)
        and _FIVE_HAN.search(probe) is not None
        and not has_kana_or_hangul(probe)
    )


def _is_east_asian(sample: str) -> bool:
    """Weighs East Asian characters against other words. Lower-case words weigh most, as any text may have names."""
    if not _EAST_ASIAN_RUN.search(sample):
        return False
    characters = sum(map(len, _EAST_ASIAN_RUN.findall(_BRACKETED_NAME.sub("", sample))))
    if characters > min(len(sample) / 3, _TUNED.east_asian_characters):
        return True
    running = len(_RUNNING_WORD.findall(sample))
    return characters > _TUNED.running_word_weight * running + _TUNED.word_weight * len(_WORD.findall(sample))


def _east_asian_language(sample: str, han_language: str) -> str:
    kana, hangul = _KANA_LETTER.findall(sample), len(_HANGUL_LETTER.findall(sample))
    han = "".join(_IDEOGRAPH_RUN.findall(sample))
    letters = len(han) + len(kana) + hangul
    if hangul > max(len(kana), _TUNED.korean_share * letters):
        return "ko"
    if len(kana) > len(han):
        return "ja"
    # Only Japanese has 済, so the Chinese character sets lack it. Only Chinese has 济.
    not_chinese, not_japanese = _missing_from(han, "gb2312", "cp950"), _missing_from(han, "cp932")
    japanese_lead = len(not_chinese - not_japanese) - len(not_japanese)
    if japanese_lead > _TUNED.japanese_share * len(set(han)):
        return "ja"
    # Chinese shop signs and headlines borrow の.
    if len(kana) - kana.count("の") > _TUNED.japanese_share * letters + max(-japanese_lead, 0):
        return "ja"
    return "zh" if not_japanese else han_language


def _missing_from(han: str, *charsets: str) -> set[str]:
    return set(han).difference(*(han.encode(charset, "ignore").decode(charset) for charset in charsets))


def _alphabetic_language(sample: str, expected: list[str]) -> str:
    text = " ".join(sample.split())
    if not text.isprintable():  # CLD2 refuses control characters
        text = "".join(filter(str.isprintable, text))
    if len(text.encode()) > _TUNED.non_latin_bytes * len(text):
        words = text.split()
        other_script = list(filter(_NON_LATIN_LETTER.search, words))
        if len(other_script) > len(words) / 3:
            # Latin names and code would mislead CLD2. Its answer stands, even if it is not an expected language.
            return _ask_cld2(" ".join(other_script), bestEffort=True, hintLanguageHTTPHeaders=",".join(expected))[1]
    return _latin_language(text, expected)


def _latin_language(text: str, expected: list[str]) -> str:
    reliable, code = _ask_cld2(text)
    if code in expected:
        return code
    words = _WORD.findall(text)
    if reliable and len(words) >= (_TUNED.words_if_common if code in _COMMON_LANGUAGES else _TUNED.words_if_rare):
        return code
    # With few ASCII letters, the text has no words or was decoded wrongly.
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
