"""Bytes to text, by resiliparse."""

import re
from collections.abc import Iterator

from resiliparse.parse.encoding import bytes_to_str, detect_encoding

from cltc_spark.text.browser_codecs import browser_codec

_XML_PROLOG = re.compile(rb"""\s*<\?xml[^>]{1,100}encoding\s*=\s*["']([\w-]+)""")


def decode(data: bytes, charset: str = "") -> str:
    """The text of a page or file, without its BOM. `charset` is an HTTP header's. Damaged bytes become U+FFFD."""
    # UTF-8 comes first: pages keep their old declaration, and the detector takes a lone "é" for two Latin letters.
    return bytes_to_str(data, "utf-8", errors="replace", fallback_encodings=_encodings(data, charset))


def _encodings(data: bytes, charset: str) -> Iterator[str]:
    yield browser_codec(charset)
    if prolog := _XML_PROLOG.match(data):
        yield browser_codec(prolog[1].decode())
    yield browser_codec(detect_encoding(data, from_html_meta=True, html5_compatible=False))
    yield "gb18030"
