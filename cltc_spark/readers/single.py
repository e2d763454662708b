"""A file that is one document: plain text or a page."""

import re
from collections.abc import Iterator

from cltc_spark.readers.records import Item, Record, Reject, Skip
from cltc_spark.readers.streams import TOO_LARGE, Damaged, peek
from cltc_spark.text.decoding import decode
from cltc_spark.text.pages import MAX_PAGE_BYTES

BINARY = "binary file"

_SNIFFED = 4096
_CONTROLS = bytes([*range(1, 9), *range(14, 27), *range(28, 32)])  # not NUL, spacing or terminal escapes
_UTF16_BOMS = (b"\xff\xfe", b"\xfe\xff")
_MEDIA = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF.{4}(WEBP|WAVE|AVI )|\x7fELF|\0\0\0.(ftyp|Bud1)", re.DOTALL)
_TAG = re.compile(r"\s*<[a-z!?]", re.IGNORECASE)
_PAGE_TAG = re.compile(r"<(!doctype\s+html|html|head|body|title|meta)[\s>]", re.IGNORECASE)


def read(pieces: Iterator[bytes], is_html: bool) -> Item:
    try:
        return _item(pieces, is_html)
    except Damaged as damage:
        return Reject(0, str(damage), damaged=True)


def _item(pieces: Iterator[bytes], is_html: bool) -> Item:
    head, pieces = peek(pieces, _SNIFFED)
    if is_binary(head):
        return Skip(BINARY)
    data = bytearray()
    for piece in pieces:
        data += piece
        if len(data) > MAX_PAGE_BYTES:
            return Reject(0, TOO_LARGE)
    return document(0, bytes(data), is_html)


def document(number: int, data: bytes, is_html: bool) -> Record:
    text = decode(data)
    if not text or text.isspace():
        return Record(number)
    return Record(number, html=text) if is_html or looks_like_html(text) else Record(number, text=text)


def is_binary(data: bytes) -> bool:
    """A tenth of random bytes are control characters. Stray NULs in text do not count."""
    head = data[:_SNIFFED]
    if head.startswith(_UTF16_BOMS):
        return False
    controls = len(head) - len(head.translate(None, _CONTROLS))
    return bool(_MEDIA.match(head)) or controls > 2 + len(head) / 32 or head.count(0) > 0.6 * len(head)


def starts_as_page(head: bytes) -> bool:
    start = head[:_SNIFFED].decode("ascii", "ignore")
    return bool(_TAG.match(start) and _PAGE_TAG.search(start))


def looks_like_html(text: str) -> bool:
    return bool(_TAG.match(text)) and (bool(_PAGE_TAG.search(text, 0, _SNIFFED)) or text.rstrip().endswith(">"))
