"""A file's bytes, unpacked and decoded piece by piece."""

import codecs
import io
import itertools
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from isal import isal_zlib

from cltc_spark.readers.records import Source
from cltc_spark.text.decoding import encoding_of

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

CHUNK_BYTES = 1 << 18
GZIP_MAGIC = b"\x1f\x8b"
TOO_LARGE = "larger than the size limit"


class Damaged(Exception):
    """The rest of a file cannot be read, and a retry would not help. Its message is the reason."""


def stored_chunks(source: Source, start: int = 0) -> Iterator[bytes]:
    with source.open() as stream:
        if start:
            stream.seek(start)
        while chunk := stream.read(CHUNK_BYTES):
            yield chunk


def has_gzip_name(name: str) -> bool:
    return name.lower().endswith((".gz", ".gzip", ".gz.open"))


def is_gzipped(source: Source) -> bool:
    with source.open() as stream:
        return stream.read(len(GZIP_MAGIC)) == GZIP_MAGIC


def chunks(source: Source) -> Iterator[bytes]:
    """The file's content. Its first bytes say whether it is gzipped, as downloads often unpack without renaming."""
    stored = stored_chunks(source)
    first = next(stored, b"")
    if has_gzip_name(source.name) and len(first) < len(GZIP_MAGIC):
        raise Damaged("truncated gzip" if first else "empty archive")
    content = itertools.chain([first] if first else [], stored)
    yield from gunzip(content) if first.startswith(GZIP_MAGIC) else content


def gunzip(packed: Iterable[bytes]) -> Iterator[bytes]:
    """Unlike `GzipFile`, hands over all that precedes a cut before it complains."""
    member = None
    for data in packed:
        more = False
        while data or more:
            if member is None:
                if not (data := data.lstrip(b"\0")):  # padding may follow a member
                    break
                member = isal_zlib.decompressobj(wbits=31)
            try:
                plain = member.decompress(data, CHUNK_BYTES)
            except isal_zlib.error as error:  # type: ignore[misc]
                raise Damaged("corrupt gzip") from error
            if plain:
                yield plain
            if member.eof:
                data, member, more = member.unused_data, None, False
            else:
                data, more = member.unconsumed_tail, len(plain) == CHUNK_BYTES
    if member is not None:
        raise Damaged("truncated gzip")


def peek(pieces: Iterator[bytes], size: int) -> tuple[bytes, Iterator[bytes]]:
    """At least `size` bytes if there are as many, and all the pieces again. Damage is raised when those reach it."""
    seen = bytearray()
    damage = None
    try:
        while len(seen) < size and (piece := next(pieces, None)) is not None:
            seen += piece
    except Damaged as error:
        damage = error
    head = bytes(seen)

    def again() -> Iterator[bytes]:
        if head:
            yield head
        if damage:
            raise damage
        yield from pieces

    return head, again()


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


class ChunkReader(io.RawIOBase):
    """Pieces of bytes as a file."""

    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._pieces = filter(None, pieces)
        self._unread = memoryview(b"")
        self._position = 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: "WriteableBuffer") -> int:
        self._unread = self._unread or memoryview(next(self._pieces, b""))
        target = memoryview(buffer)
        size = min(len(target), len(self._unread))
        target[:size] = self._unread[:size]
        self._unread = self._unread[size:]
        self._position += size
        return size


def buffered(pieces: Iterator[bytes]) -> io.BufferedReader:
    return io.BufferedReader(ChunkReader(pieces), CHUNK_BYTES)
