"""The language that a record declares in its `lang` field, which stands unless its script plainly contradicts it."""

import functools
import re
from collections.abc import Sequence

from cltc_spark.text.language import UNDETERMINED, detect
from cltc_spark.text.prose import EAST_ASIAN_RUN, east_asian_share
from cltc_spark.text.scripts import ALSO_IN_LATIN, has_kana_or_hangul, letter_of, script_of

# ISO 639 has all of these, but in a table they mean that the language is not known.
_NO_LANGUAGE = frozenset(["all", "mis", "mix", "mul", "na", "nan", "nil", "non", "nul", "und", "unk", "zxx"])
_EAST_ASIAN_SCRIPTS = frozenset(["Hans", "Hant", "Hani", "Jpan", "Kore"])
# Below this share of the prose, a script is not the text's. Set by judgement, so that either language of a bilingual
# text may be declared.
_LEAST_SHARE = 0.3
_LONGEST_KANJI_TEXT = 30  # characters of Japanese without kana: a name or a headline
_LETTERS_READ = 2000  # characters that tell one alphabet from another


def languages_of(texts: Sequence[str], declared: Sequence[str | None], expected: tuple[str, ...]) -> list[str]:
    """The language of each text. `expected` is as for `detect`."""
    languages = [_code(cell, expected) for cell in declared]
    # ASCII text cannot contradict a language that is written in Latin letters, and that saves most of the detecting.
    places = [
        place
        for place, (text, code) in enumerate(zip(texts, languages, strict=True))
        if not (code and text.isascii() and script_of(code) == "Latn")
    ]
    for place, detected in zip(places, detect([texts[place] for place in places], expected), strict=True):
        code = languages[place]
        if not code or (detected not in (code, UNDETERMINED) and _contradicts(texts[place], code, detected)):
            languages[place] = detected
    return languages


@functools.lru_cache(1024)
def _code(cell: str | None, expected: tuple[str, ...]) -> str:
    """Gives "zh" for "zh-CN", "zho" and "cmn". Empty for what is no ISO 639 code, such as "cn" or "unknown"."""
    code = re.split(r"[-_]", (cell or "").strip().lower())[0]
    if code in expected:
        return code
    if code in _NO_LANGUAGE or not re.fullmatch("[a-z]{2,3}", code):
        return ""
    import langcodes  # most files have no code that needs it
    from langcodes.data_dicts import MACROLANGUAGES

    if not langcodes.tag_is_valid(code):
        return ""
    standard = str(langcodes.Language.get(code).prefer_macrolanguage().language)
    if MACROLANGUAGES.get(standard) in expected and standard not in expected:
        return str(MACROLANGUAGES[standard])  # written Cantonese is read as Chinese
    return code if len(code) < len(standard) else standard  # "tl" stays, and is not "fil"


def _contradicts(text: str, code: str, detected: str) -> bool:
    script, found = script_of(code), script_of(detected)
    if script in _EAST_ASIAN_SCRIPTS and found in _EAST_ASIAN_SCRIPTS:
        if has_kana_or_hangul(text):
            return True
        # Only Chinese characters: they may be Japanese if they are few.
        return code == "ko" or (code == "ja" and len("".join(EAST_ASIAN_RUN.findall(text))) > _LONGEST_KANJI_TEXT)
    if script in _EAST_ASIAN_SCRIPTS:
        return east_asian_share(text) < _LEAST_SHARE
    if found in _EAST_ASIAN_SCRIPTS:
        return 1 - east_asian_share(text) < _LEAST_SHARE
    if script == found or (found == "Latn" and code in ALSO_IN_LATIN):
        return False
    letters = "".join(filter(str.isalpha, text[:_LETTERS_READ]))
    letter = letter_of(script)
    return letter is not None and len(letter.findall(letters)) < _LEAST_SHARE * len(letters)
