"""HDFS, S3 and every other file system that the cluster's Hadoop client is configured for.

Py4J is slow with bytes, so they pass between Python and the JVM through a local temporary file.
"""

import contextlib
import errno
import io
import re
import tempfile
import uuid
from collections.abc import Callable, Iterable, Iterator
from typing import Any, BinaryIO

import pyarrow as pa
from py4j.protocol import Py4JError, Py4JJavaError

from cltc_spark.errors import UserError
from cltc_spark.storage.base import UNFINISHED, Entry

_READ_AHEAD = 4 << 20
# These show a file only once it is whole. Elsewhere it is written under another name first.
_OBJECT_STORES = ("s3a:", "s3:", "gs:", "oss:", "cosn:", "obs:")
_ROOT = re.compile(r"[^/]+://[^/]+")
_NO_CONNECTOR = re.compile(r"UnsupportedFileSystemException|ClassNotFoundException|NoClassDefFoundError")


class HadoopFileSystem:
    def __init__(self, jvm: Any, configuration: Any, scratch: str | None = None) -> None:
        self._configuration, self._scratch = configuration, scratch
        # Each dot in a Java name is a call to the JVM, so they are looked up once.
        hadoop = jvm.org.apache.hadoop.fs
        self._path, self._rename = hadoop.Path, hadoop.FileUtil.rename
        self._file_input, self._file_output = jvm.java.io.FileInputStream, jvm.java.io.FileOutputStream
        self._pour = jvm.org.apache.commons.io.IOUtils.copyLarge
        overwrite = getattr(hadoop, "Options$Rename").OVERWRITE
        self._overwrite = jvm.java.lang.reflect.Array.newInstance(overwrite.getDeclaringClass(), 1)
        self._overwrite[0] = overwrite

    def stat(self, path: str) -> Entry | None:
        with contextlib.suppress(FileNotFoundError), self._at(path) as (system, place):
            return _entries(system, place, [system.getFileStatus(place)])[0]
        return None

    def children(self, folder: str) -> list[Entry]:
        with contextlib.suppress(FileNotFoundError), self._at(folder) as (system, place):
            found = _entries(system, place, system.listStatus(place))
            return [entry for entry in found if entry.path != folder]  # a file lists itself
        return []

    def glob(self, pattern: str) -> list[Entry]:
        with contextlib.suppress(FileNotFoundError), self._at(pattern) as (system, place):
            return _entries(system, place, system.globStatus(place) or ())
        return []

    def real_path(self, path: str) -> str:
        with self._at(path) as (system, place):
            return _text(system.makeQualified(place))

    def open(self, path: str) -> BinaryIO:
        with self._at(path) as (system, place):
            size = system.getFileStatus(place).getLen()
            return io.BufferedReader(_Stream(path, system.open(place), size, self._receive), _READ_AHEAD)

    def read(self, path: str) -> pa.Buffer:
        with self.open(path) as stream:
            return pa.py_buffer(stream.read())

    def write(self, path: str, fill: Callable[[BinaryIO], object]) -> None:
        with tempfile.NamedTemporaryFile(dir=self._scratch) as staged:
            with open(staged.name, "wb") as file:
                fill(file)
            with _as_python_errors(path), contextlib.closing(self._file_input(staged.name)) as source:
                self._store(source, path)

    def copy(self, source: str, target: str) -> None:
        with self._at(source) as (system, place), contextlib.closing(system.open(place)) as stream:
            self._store(stream, target)

    def rename(self, source: str, target: str) -> None:
        with self._at(source) as (system, place):
            if not system.rename(place, self._path(target)):
                raise OSError(f"{source} could not be renamed to {target}")

    def delete(self, path: str) -> None:
        with contextlib.suppress(FileNotFoundError), self._at(path) as (system, place):
            system.delete(place, True)

    def link(self, path: str, target: str) -> bool:
        return False

    def link_target(self, path: str) -> str | None:
        return None

    @contextlib.contextmanager
    def _at(self, path: str) -> Iterator[tuple[Any, Any]]:
        with _as_python_errors(path):
            place = self._path(f"{path}/" if _ROOT.fullmatch(path) else path)  # or Hadoop takes the home folder
            yield place.getFileSystem(self._configuration), place

    def _store(self, source: Any, path: str) -> None:
        """Makes a file of a Java stream, whole or not at all: a speculative task is killed at any moment."""
        direct = path.startswith(_OBJECT_STORES)
        with self._at(path) as (system, place):
            first = place if direct else self._path(place.getParent(), f"{UNFINISHED}{uuid.uuid4().hex}")
            sink = system.create(first, True)
            try:
                self._pour(source, sink)
                sink.close()
                if not direct:
                    self._rename(system, first, place, self._overwrite)
            except Py4JJavaError:
                with contextlib.suppress(Py4JError):
                    if direct:
                        sink.abort()  # closing would show the part that was written
                    else:
                        system.delete(first, False)
                        sink.close()
                raise

    def _receive(self, source: Any, buffer: memoryview) -> int:
        with tempfile.NamedTemporaryFile(dir=self._scratch) as staged:
            with contextlib.closing(self._file_output(staged.name)) as sink:
                self._pour(source, sink, 0, len(buffer))
            return int(staged.readinto(buffer))


class _Stream(io.RawIOBase):
    def __init__(self, path: str, stream: Any, size: int, receive: Callable[[Any, memoryview], int]) -> None:
        self._path, self._stream, self._size, self._receive = path, stream, size, receive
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
        wanted = memoryview(buffer).cast("B")[: max(0, self._size - self._position)]
        if wanted:
            with _as_python_errors(self._path):
                self._stream.seek(self._position)
                if self._receive(self._stream, wanted) != len(wanted):
                    raise OSError(f"{self._path} became shorter while it was read")
        self._position += len(wanted)
        return len(wanted)

    def close(self) -> None:
        if not self.closed:
            with contextlib.suppress(Py4JError, OSError):  # nothing is lost, and the JVM may have ended first
                self._stream.close()
        super().close()


def _entries(system: Any, place: Any, statuses: Iterable[Any]) -> list[Entry]:
    # S3 keeps times to the second, so there the ETag tells two versions apart.
    has_etags = system.hasPathCapability(place, "fs.capability.etags.available")
    entries = []
    for status in statuses:
        is_folder, modified = status.isDirectory(), status.getModificationTime()
        etag = status.getEtag() if has_etags and not is_folder else None
        version = etag.strip('"') if etag else str(modified)
        entries.append(Entry(_text(status.getPath()), is_folder, status.getLen(), modified / 1000, version))
    return entries


def _text(place: Any) -> str:
    return str(place.toString()).rstrip("/")


@contextlib.contextmanager
def _as_python_errors(path: str) -> Iterator[None]:
    try:
        yield
    except Py4JJavaError as error:
        raise _python_error(path, str(error.java_exception.toString()).splitlines()[0]) from error


def _python_error(path: str, said: str) -> Exception:
    """What a local disk would raise, so that callers need not know which they have."""
    kind = said.partition(":")[0].rpartition(".")[2]
    # HDFS reports a path below a file as a matter of permission.
    if kind in ("FileNotFoundException", "ParentNotDirectoryException") or "is not a directory" in said:
        return FileNotFoundError(errno.ENOENT, "No such file or directory", path)
    if kind in ("AccessControlException", "AccessDeniedException"):
        return PermissionError(errno.EACCES, "Permission denied", f"{path} ({said})")
    if _NO_CONNECTOR.search(said):
        return UserError(
            f"Spark has no connector for {path} ({said.rpartition(': ')[2]}): check the scheme, or add the connector "
            "with --packages or --jars (for s3a://, org.apache.hadoop:hadoop-aws at the version of Spark's Hadoop)"
        )
    if kind == "UnknownStoreException":
        return UserError(f"the bucket of {path} does not exist: check its name and fs.s3a.endpoint")
    return OSError(f"{path}: {said}")
