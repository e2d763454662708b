"""A file's bytes, piece by piece."""

import io
from collections.abc import Iterator
from typing import TYPE_CHECKING

from cltc_spark.readers.records import Source

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

CHUNK_BYTES = 1 << 18
TOO_LARGE = "larger than the size limit"


class Damaged(Exception):
    """The rest of a file cannot be read, and a retry would not help. Its message is the reason."""


def stored_chunks(source: Source, start: int = 0) -> Iterator[bytes]:
    with source.open() as stream:
        if start:
            stream.seek(start)
        while chunk := stream.read(CHUNK_BYTES):
            yield chunk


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
