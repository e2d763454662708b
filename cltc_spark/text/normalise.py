"""Text normalisation: entities, invisible and full-width characters, and traditional Chinese."""

import functools
import html
import re
import unicodedata

import opencc

from cltc_spark.text.scripts import COMMON_HAN, RARE_HAN

# NFKC of a whole Chinese text costs as much as segmenting it, so it is kept to the characters that affect words:
# invisible ones, radicals that look like characters, and full-width letters and digits.
_INVISIBLE = dict.fromkeys(map(ord, "\0\u00ad\u200b\u2060\ufeff"))
_ONE_UNUSUAL = "[\0\u00ad\u200b\u2060\ufeff\u2f00-\u2fd5\uff10-\uff19\uff21-\uff3a\uff41-\uff5a]"
_UNUSUAL = re.compile(f"{_ONE_UNUSUAL}{_ONE_UNUSUAL}*")  # `re` scans for this three times as fast as for `+`
_ENTITY = re.compile(r"&#?\w{1,32};", re.ASCII)  # with its semicolon, or the "&copy=2" of a URL would be one


def clean(text: str) -> str:
    """The text without entities, invisible characters and full-width letters."""
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return _UNUSUAL.sub(lambda run: unicodedata.normalize("NFKC", run[0].translate(_INVISIBLE)), text)


def simplified(text: str) -> str:
    return str(_converter().convert(text)) if _traditional_character().search(text) else text


@functools.cache
def _converter() -> opencc.OpenCC:
    return opencc.OpenCC("t2s")


@functools.cache
def _traditional_character() -> re.Pattern[str]:
    """Finds a character that may need converting, several times faster than OpenCC passes over a text."""
    characters = re.findall(f"[{COMMON_HAN}]", "".join(map(chr, range(0x10000))))
    converted = _converter().convert(" ".join(characters)).split(" ")
    changed = "".join(old for old, new in zip(characters, converted, strict=True) if old != new)
    return re.compile(f"[{changed}{RARE_HAN}]")
