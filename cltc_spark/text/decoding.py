"""Bytes to text, by resiliparse."""

import codecs
import re
from collections.abc import Iterator

import chardet
from resiliparse.parse.encoding import bytes_to_str, detect_encoding

from cltc_spark.text.browser_codecs import browser_codec

_XML_PROLOG = re.compile(rb"""\s*<\?xml[^>]{1,100}encoding\s*=\s*["']([\w-]+)""")
_UTF16_BOMS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_EAST_ASIAN = ("gb18030", "big5", "shift_jis", "euc_jp", "cp949")  # which a detector tells surely in a long text

# resiliparse's detector reads 112 of 197 four-character GBK texts rightly, and chardet 191. chardet is of no use for
# longer ones, as one damaged character rules their encoding out.
_FEW_BYTES = 32  # that are not ASCII
_SHORT_TEXT_ENCODINGS = {
    "gb18030": "gbk",
    "big5hkscs": "big5",
    "cp932": "shift_jis",
    "cp949": "cp949",
    "cp1252": "cp1252",
    "utf-8": "utf-8",
}


def decode(data: bytes, charset: str = "") -> str:
    """The text of a page or file, without its BOM. `charset` is an HTTP header's. Damaged bytes become U+FFFD."""
    # UTF-8 comes first: pages keep their old declaration, and the detector takes a lone "é" for two Latin letters.
    return bytes_to_str(
        data, "utf-8", errors="replace", fallback_encodings=map(browser_codec, _encodings(data, charset))
    )


def is_utf8(data: bytes) -> bool:
    """Whether it is, but for some damage. In other encodings, about a third of the non-ASCII bytes pass for UTF-8."""
    valid = data.decode(errors="ignore").encode()
    return _non_ascii(valid) >= 4 * (len(data) - len(valid))


def short_text_encoding(data: bytes) -> str | None:
    """None unless the text has only a few bytes that are not ASCII."""
    if _non_ascii(data) >= _FEW_BYTES or data.startswith(_UTF16_BOMS):
        return None
    found = chardet.detect(data.replace(b"\0", b" "), include_encodings=_SHORT_TEXT_ENCODINGS, compat_names=False)
    return _SHORT_TEXT_ENCODINGS.get(found["encoding"] or "")


def _encodings(data: bytes, charset: str) -> Iterator[str]:
    """For what is not valid UTF-8, in the order in which they are believed."""
    if is_utf8(data):
        return
    detected = detect_encoding(data, html5_compatible=False) or ""
    if detected in _EAST_ASIAN and _non_ascii(data) >= _FEW_BYTES:
        yield detected
    yield charset
    if prolog := _XML_PROLOG.match(data):
        yield prolog[1].decode()
    if b"charset" in data[:1024].lower():
        yield detect_encoding(data, from_html_meta=True, html5_compatible=False) or ""
    yield short_text_encoding(data) or detected
    yield "gb18030"


def _non_ascii(data: bytes) -> int:
    return len(data.translate(None, bytes(range(128))))
