"""A table's bytes, in any encoding, as UTF-8."""

import codecs
import itertools
from collections.abc import Iterator

from cltc_spark.readers.streams import CHUNK_BYTES, peek
from cltc_spark.text.decoding import encoding_of


def sample_encoding(pieces: Iterator[bytes]) -> tuple[str, Iterator[bytes]]:
    """The encoding of pieces that start where a text stops being ASCII, and all the pieces again."""
    head, pieces = peek(pieces, 2 * CHUNK_BYTES)
    return encoding_of(head), pieces


def as_utf8(pieces: Iterator[bytes]) -> Iterator[bytes]:
    """Text in any encoding as UTF-8 without a BOM. ASCII says nothing of the encoding, so the choice waits."""
    for piece in pieces:
        if not piece.isascii():
            encoding, rest = sample_encoding(itertools.chain([piece], pieces))
            utf8 = rest
            if not encoding.startswith("utf-8"):
                utf8 = (text.encode() for text in codecs.iterdecode(rest, encoding, "replace"))
            yield next(utf8, b"").removeprefix(codecs.BOM_UTF8)
            yield from utf8
            return
        yield piece
