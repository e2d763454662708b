"""Files for a library to parse, with damage told apart from failing storage."""

import io
import itertools
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import BinaryIO

from cltc_spark.readers.compression import chunks, is_plain
from cltc_spark.readers.records import Source
from cltc_spark.readers.streams import Damaged

_UNCHECKING_PARSERS = {"openpyxl", "zipfile"}  # they trip over bad content with any exception, even a TypeError


class WatchedFile(io.RawIOBase):
    """A file for a library to parse. It remembers its own failure, which libraries report as they do bad content."""

    def __init__(self, stream: BinaryIO | io.RawIOBase) -> None:
        self._stream = stream
        self._failure: Exception | None = None

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._stream.seekable()

    def read(self, size: int = -1) -> bytes:
        with self._watching():
            return self._stream.read(size if size >= 0 else None) or b""  # type: ignore[arg-type]

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        with self._watching():
            if whence != io.SEEK_SET:
                offset += self._stream.seek(0, whence)
            if offset >= 0:
                return self._stream.seek(offset)
        raise OSError("seek before the start")  # the content's fault, so not remembered

    def tell(self) -> int:
        return self._stream.tell()

    @contextmanager
    def _watching(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._failure = self._failure or error
            raise

    @contextmanager
    def parsing(self, reason: str) -> Iterator[None]:
        """Raises `Damaged(reason)` for a library's complaint, unless the stream itself failed."""
        try:
            yield
        except Exception as error:
            if self._failure:
                raise self._failure from None
            if _is_complaint(error):
                raise Damaged(reason) from None
            raise
        if self._failure:
            raise self._failure


def _is_complaint(error: Exception) -> bool:
    """Whether a library found fault with the content. Any other error is a fault in the program or on the machine."""
    if isinstance(error, MemoryError | ImportError):
        return False
    if isinstance(error, OSError | UnicodeError | OverflowError) or _package(type(error).__module__) == "pyarrow":
        return True
    packages = [_package(frame.f_globals.get("__name__", "")) for frame, _ in traceback.walk_tb(error.__traceback__)]
    below_our_code = itertools.takewhile(lambda package: package != _package(__name__), reversed(packages))
    return not _UNCHECKING_PARSERS.isdisjoint(below_our_code)


def _package(module: str) -> str:
    return module.partition(".")[0]


@contextmanager
def random_access(source: Source) -> Iterator[WatchedFile]:
    """The file's content for formats that are read from their end. A compressed one is unpacked to disk."""
    with ExitStack() as stack:
        stream: BinaryIO
        if not is_plain(source):
            stream = stack.enter_context(tempfile.TemporaryFile())
            stream.writelines(chunks(source))
        else:
            stream = stack.enter_context(source.open())
        yield WatchedFile(stream)
