"""Cuts a JSON array, or a run of indented objects, into its elements without parsing them.

A streaming parser would give up at the first bad element, and hold an endless one in memory.
"""

from collections.abc import Iterator

import numpy as np

from cltc_spark.readers.streams import Damaged
from cltc_spark.text.pages import MAX_PAGE_BYTES

_IS_TOKEN = bytes(code in b'"[]{},' for code in range(256))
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
        tokens = np.flatnonzero(np.frombuffer(masked.translate(_IS_TOKEN), bool))
        is_quote = np.frombuffer(masked, np.uint8)[tokens] == _QUOTE
        yield piece, (tokens[~is_quote & (np.cumsum(is_quote) % 2 == 0)] - len(carried)).tolist()
        carried = b'"' * int(is_quote.sum() % 2) + b"\\" * masked.endswith(b"\\")
