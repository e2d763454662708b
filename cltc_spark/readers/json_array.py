"""Cuts a JSON array, or a run of indented objects, into its elements without parsing them.

A streaming parser would give up at the first bad element, and hold an endless one in memory.
"""

import re
from collections.abc import Iterator

from cltc_spark.readers.streams import Damaged
from cltc_spark.text.pages import MAX_PAGE_BYTES

_TOKEN = re.compile(rb'"[^"]*"?|[][{},]')
_QUOTE, _COMMA, _OPEN_ARRAY, _OPEN_OBJECT, _CLOSE_ARRAY = b'",[{]'


def elements(pieces: Iterator[bytes]) -> Iterator[bytes | None]:
    """The JSON text of each element, or None for one that is too large."""
    pending = bytearray()
    in_array, depth = False, 0
    for piece, marks in _structure(pieces):
        start = 0
        for at in marks:
            mark = piece[at]
            if mark == _OPEN_ARRAY and not depth and not in_array:
                in_array, start = True, at + 1
                continue
            if mark in (_OPEN_ARRAY, _OPEN_OBJECT):
                depth += 1
                continue
            end = at
            if depth:
                depth -= mark != _COMMA
                if depth:
                    continue
                end += 1
            elif mark == _CLOSE_ARRAY:
                in_array = False
            pending += piece[start:end]
            if pending and not pending.isspace():
                yield bytes(pending) if len(pending) <= MAX_PAGE_BYTES else None
            pending.clear()
            start = at + 1
        if len(pending) <= MAX_PAGE_BYTES:
            pending += piece[start:]
    if in_array or depth or pending.strip(b" \t\r\n\0\x1a"):
        raise Damaged("truncated or corrupt JSON")


def _structure(pieces: Iterator[bytes]) -> Iterator[tuple[bytes, list[int]]]:
    """Each piece, with the positions of its brackets and commas outside strings."""
    carried = b""  # reopens the string, and the escape, in which the last piece ended
    for piece in pieces:
        masked = (carried + piece).replace(b"\\\\", b"__").replace(b'\\"', b"__")
        starts = (token.start() for token in _TOKEN.finditer(masked))
        yield piece, [at - len(carried) for at in starts if masked[at] != _QUOTE]
        carried = b'"' * (masked.count(b'"') % 2) + b"\\" * masked.endswith(b"\\")
