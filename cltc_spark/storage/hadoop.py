"""HDFS, S3 and every other file system that the cluster's Hadoop client is configured for.

Py4J is slow with bytes, so they pass between Python and the JVM through a local temporary file.
"""

import contextlib
import io
import tempfile
import uuid
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

import pyarrow as pa
from py4j.protocol import Py4JJavaError

from cltc_spark.storage.base import UNFINISHED, Entry

_READ_AHEAD = 4 << 20
# A file is visible there while it is written. Object stores show it only once it is whole.
_WRITTEN_IN_PLACE = ("hdfs:", "viewfs:", "webhdfs:", "swebhdfs:")


@contextlib.contextmanager
def _as_os_errors(path: str) -> Iterator[None]:
    try:
        yield
    except Py4JJavaError as error:
        raise OSError(f"{path}: {str(error.java_exception.toString()).splitlines()[0]}") from error


class HadoopFileSystem:
    def __init__(self, jvm: Any, configuration: Any) -> None:
        self._jvm = jvm
        self._configuration = configuration
        self._path = jvm.org.apache.hadoop.fs.Path

    @contextlib.contextmanager
    def _at(self, path: str) -> Iterator[tuple[Any, Any]]:
        with _as_os_errors(path):
            place = self._path(path)
            yield place.getFileSystem(self._configuration), place

    def stat(self, path: str) -> Entry | None:
        with self._at(path) as (system, place):
            return _entry(system.getFileStatus(place)) if system.exists(place) else None

    def children(self, folder: str) -> list[Entry]:
        with self._at(folder) as (system, place):
            return list(map(_entry, system.listStatus(place))) if system.isDirectory(place) else []

    def glob(self, pattern: str) -> list[Entry]:
        with self._at(pattern) as (system, place):
            return list(map(_entry, system.globStatus(place) or ()))

    def real_path(self, path: str) -> str:
        with self._at(path) as (system, place):
            return str(system.makeQualified(place).toString())

    def open(self, path: str) -> BinaryIO:
        with self._at(path) as (system, place):
            size = system.getFileStatus(place).getLen()
            return io.BufferedReader(_Stream(self._jvm, path, system.open(place), size), _READ_AHEAD)

    def read(self, path: str) -> pa.Buffer:
        with self.open(path) as stream:
            return pa.py_buffer(stream.read())

    def write(self, path: str, fill: Callable[[BinaryIO], object]) -> None:
        direct = not path.startswith(_WRITTEN_IN_PLACE)
        first = path if direct else f"{path.rpartition('/')[0]}/{UNFINISHED}{uuid.uuid4().hex}"
        with tempfile.NamedTemporaryFile() as staged, self._at(first) as (system, place):
            with open(staged.name, "wb") as file:
                fill(file)
            system.copyFromLocalFile(False, True, self._path(f"file://{staged.name}"), place)
            if not direct:
                self._replace(system, place, self._path(path))

    def _replace(self, system: Any, source: Any, target: Any) -> None:
        hadoop = self._jvm.org.apache.hadoop.fs
        overwrite = getattr(hadoop, "Options$Rename").OVERWRITE
        options = self._jvm.java.lang.reflect.Array.newInstance(overwrite.getDeclaringClass(), 1)
        options[0] = overwrite
        hadoop.FileUtil.rename(system, source, target, options)

    def copy(self, source: str, target: str) -> None:
        with self._at(source) as (system, place):
            copy = self._jvm.org.apache.hadoop.fs.FileUtil.copy
            copy(system, place, system, self._path(target), False, True, self._configuration)

    def rename(self, source: str, target: str) -> None:
        with self._at(source) as (system, place):
            if not system.rename(place, self._path(target)):
                raise OSError(f"{source} could not be renamed to {target}")

    def delete(self, path: str) -> None:
        with self._at(path) as (system, place):
            system.delete(place, True)

    def link(self, path: str, target: str) -> bool:
        return False

    def link_target(self, path: str) -> str | None:
        return None


def _entry(status: Any) -> Entry:
    modified = status.getModificationTime()
    return Entry(status.getPath().toString(), status.isDirectory(), status.getLen(), modified / 1000, str(modified))


class _Stream(io.RawIOBase):
    def __init__(self, jvm: Any, path: str, stream: Any, size: int) -> None:
        self._jvm, self._path, self._stream, self._size = jvm, path, stream, size
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def readall(self) -> bytes:
        rest = bytearray(max(0, self._size - self._position))
        self.readinto(rest)
        return bytes(rest)

    def readinto(self, buffer: Any) -> int:
        count = min(len(buffer), self._size - self._position)
        if count <= 0:
            return 0
        with tempfile.NamedTemporaryFile() as staged, _as_os_errors(self._path):
            self._stream.seek(self._position)
            sink = self._jvm.java.io.FileOutputStream(staged.name)
            try:
                self._jvm.org.apache.commons.io.IOUtils.copyLarge(self._stream, sink, 0, count)
            finally:
                sink.close()
            if staged.readinto(buffer) != count:
                raise OSError(f"{self._path} became shorter while it was read")
        self._position += count
        return count

    def close(self) -> None:
        if not self.closed:
            self._stream.close()
        super().close()
