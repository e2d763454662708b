"""Tells mojibake: text that was decoded in the wrong encoding, here or by whoever saved it."""

import functools
import re

_WINDOW = 64  # characters
_LEAST_ODD, _LEAST_LOST = 5, 3  # in a window: odd characters, or else U+FFFD. Names and units have a few odd ones
_ODD_SHARE = 0.25
_ASCII_WEIGHT = 0.4  # ASCII survives any decoding, so it says less

# What decoders give for bytes that they lack: U+FFFD, Latin-1's controls and private use.
_LOST = "\ufffd\x80-\x9f\ue000-\uf8ff"
_ALPHABETS = "\xa1-\u04ff"  # what single-byte encodings make of the bytes of other encodings
_SIGNS = "¢¤¥¦§¨ª¬¯±²³¶¸¹º¼½¾†‡‰ƒˆ˜"
_CANTONESE = "佢哋喺嘅咗唔啲嚟冇咁噉嗰嘢乜睇啱喎囉攞嘥噃咩啩諗揾搵喇嘞吖埗邨"
_ODD_SPELLING = (
    "锟斤拷",  # U+FFFD in UTF-8, read as GBK
    "(?!(.)\\1\\1)[\xbc-\xff][\xa1-\xffŒœŠšŽžŸƒˆ˜†‡‰‹›€‚„™…“”‘’•–—]{3,}",  # no language has four accents in a row
    f"[ÂÃÐÑ][\xa0-\xbf]|[{_SIGNS}][A-Za-z\xc0-\u04ff]|[\xc0-\u04ff][{_SIGNS}]",  # a sign within a word
    "[\xe0-\xffα-ωа-џ][\xc0-\xdeΑ-ΩЀ-Я]|[РС][Ѐ-ЅЈ-Џђѓѕј-џ\xa0-\xbf‚„‹›€™]",  # a capital or a rare letter within a word
)
# UTF-8's punctuation read as Windows-1252 or GBK. It leaves the words of an English text whole.
_HARMLESS = re.compile("â€.?|Â[\xa0£]|鈥.?")


def is_garbled(text: str) -> bool:
    """Whether most of a text is mojibake. Two of three windows decide, so its length costs nothing."""
    if text.isascii():
        return "\x1b$B" in text[: 4 * _WINDOW]  # ISO-2022-JP that was not decoded
    if len(text) <= 2 * _WINDOW:
        return _is_odd(text)
    step = (len(text) - _WINDOW) // 6
    first, middle, last = (
        text[step : step + _WINDOW],
        text[3 * step : 3 * step + _WINDOW],
        text[5 * step : 5 * step + _WINDOW],
    )
    verdict = _is_odd(first)
    return verdict if verdict == _is_odd(last) else _is_odd(middle)


def _is_odd(window: str) -> bool:
    if window.isascii() or not _suspect().search(window):
        return False
    window = _HARMLESS.sub("", window)
    found = len(window) - len(_odd().sub("", window))
    plain = len(window.encode("ascii", "ignore"))
    weight = len(window) - plain + _ASCII_WEIGHT * (plain - window.count(" "))
    is_enough = found >= _LEAST_ODD or window.count("\ufffd") >= _LEAST_LOST
    return is_enough and found >= _ODD_SHARE * weight


@functools.cache
def _suspect() -> re.Pattern[str]:
    """A quick pattern that clears most clean text."""
    return re.compile(f"[{_odd_characters()}{_ALPHABETS}锟]")


@functools.cache
def _odd() -> re.Pattern[str]:
    return re.compile("|".join([*_ODD_SPELLING, f"[{_odd_characters()}]"]))


@functools.cache
def _odd_characters() -> str:
    han = {chr(code) for code in range(0x4E00, 0xA000)}
    common = _rows("gb2312", 0xB0, 0xF7) + _rows("big5", 0xA4, 0xC6) + _rows("euc_jp", 0xB0, 0xCF) + _CANTONESE
    return _LOST + "".join(sorted(han.difference(common)))


def _rows(encoding: str, first: int, last: int) -> str:
    """The characters with these lead bytes. Each national standard has its frequent ones in a range of their own."""
    pairs = (bytes([lead, trail]) for lead in range(first, last + 1) for trail in range(0x40, 0xFF))
    return "".join(pair.decode(encoding, "ignore") for pair in pairs)
