"""Text normalisation: entities, invisible and full-width characters, radicals, and traditional Chinese."""

import functools
import html
import re
import unicodedata

import opencc

from cltc_spark.text.scripts import COMMON_HAN, RARE_HAN

# Text from PDF files has radicals in place of the characters that they look like. NFKC maps the Kangxi radicals, but
# not the CJK Radicals Supplement. This is its Unicode property Equivalent_Unified_Ideograph, which Python lacks.
_RADICALS = (
    "⺁⺂⺃⺄⺅⺆⺈⺉⺊⺌⺍⺎⺏⺐⺒⺓⺔⺕⺖⺗⺘⺙⺛⺜⺝⺞⺟⺠⺡⺢⺣⺤⺥⺦⺧⺨⺩⺫⺬⺭⺯⺰⺱⺲⺴⺶⺹⺺⺻⺼"
    "⺾⺿⻀⻁⻂⻃⻄⻅⻆⻈⻉⻋⻌⻍⻎⻏⻐⻑⻒⻓⻔⻖⻗⻘⻙⻚⻛⻜⻝⻟⻠⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻱⻲⻳"
)
_IDEOGRAPHS = (
    "厂乛乚乙亻冂刀刂卜小小兀尣尢巳幺彑彐忄心扌攵旡日月歺母民氵氺灬爫爫丬牛犭王目示礻糹纟罓罒冗羊耂肀聿肉"
    "艹艹艹虎衤覀西见角讠贝车辶辶辶邑钅長镸长门阝雨青韦页风飞食飠饣马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟"
)
_BEFORE_NFKC = str.maketrans(_RADICALS, _IDEOGRAPHS, "\0\u00ad\u200b\u2060\ufeff")
# NFKC of a whole Chinese text costs as much as segmenting it, so it is kept to the characters that affect words:
# invisible ones, radicals, compatibility ideographs, and full-width letters and digits.
_ONE_UNUSUAL = "[\0\u00ad\u200b\u2060\ufeff\u2e80-\u2fd5\uf900-\ufaff\uff10-\uff19\uff21-\uff3a\uff41-\uff5a]"
_UNUSUAL = re.compile(f"{_ONE_UNUSUAL}{_ONE_UNUSUAL}*")  # `re` scans for this three times as fast as for `+`
_ENTITY = re.compile(r"&#?\w{1,32};", re.ASCII)  # with its semicolon, or the "&copy=2" of a URL would be one


def clean(text: str) -> str:
    """The text without entities, invisible characters, radicals and full-width letters."""
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    if text.isascii() and "\0" not in text:
        return text
    return _UNUSUAL.sub(lambda run: unicodedata.normalize("NFKC", run[0].translate(_BEFORE_NFKC)), text)


def simplified(text: str) -> str:
    return converted(text, "t2s") if _traditional_character().search(text) else text


def opening(text: str, language: str, size: int) -> str:
    """The first `size` bytes in UTF-8, on one line. Chinese is simplified, as encoders have seen more of that."""
    start = " ".join(text[: 2 * size].split()).encode(errors="ignore")[:size].decode(errors="ignore")
    return simplified(start) if language == "zh" else start


def converted(text: str, conversion: str) -> str:
    """`conversion` is one of OpenCC's, such as "t2s"."""
    return str(_converter(conversion).convert(text))


@functools.cache
def _converter(conversion: str) -> opencc.OpenCC:
    return opencc.OpenCC(conversion)


@functools.cache
def changed_characters(conversion: str) -> dict[str, str]:
    """The common characters that a conversion changes, and what each becomes."""
    characters = re.findall(f"[{COMMON_HAN}]", "".join(map(chr, range(0x10000))))
    results = converted(" ".join(characters), conversion).split(" ")
    return {old: new for old, new in zip(characters, results, strict=True) if old != new}


@functools.cache
def _traditional_character() -> re.Pattern[str]:
    """Finds a character that may need converting, several times faster than OpenCC passes over a text."""
    return re.compile(f"[{''.join(changed_characters('t2s'))}{RARE_HAN}]")
