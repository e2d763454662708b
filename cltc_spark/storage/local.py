"""Local and mounted disks, without the JVM."""

import contextlib
import errno
import glob
import os
import shutil
import stat
import uuid
from collections.abc import Callable, Iterator
from typing import BinaryIO

import pyarrow as pa

from cltc_spark.storage.base import UNFINISHED, Entry

_NO_LINKS = (errno.EPERM, errno.ENOTSUP, errno.ENOSYS)


class LocalFileSystem:
    def stat(self, path: str) -> Entry | None:
        try:
            with _loop_as_missing():
                found = os.stat(path)
        except (FileNotFoundError, NotADirectoryError):
            return None
        # A copy that keeps the old modification time still moves the change time.
        version = f"{found.st_mtime_ns}-{found.st_ctime_ns}"
        size = found.st_size if stat.S_ISREG(found.st_mode) else 0
        return Entry(path, stat.S_ISDIR(found.st_mode), size, found.st_mtime, version)

    def children(self, folder: str) -> list[Entry]:
        paths = [os.path.join(folder, name) for name in os.listdir(folder)] if os.path.isdir(folder) else []
        return [self.stat(path) or Entry(path, False, 0, 0, "") for path in paths]  # a broken link is listed too

    def glob(self, pattern: str) -> list[Entry]:
        return [entry for entry in map(self.stat, glob.glob(pattern, recursive=True)) if entry]

    def real_path(self, path: str) -> str:
        return os.path.realpath(path)

    def open(self, path: str) -> BinaryIO:
        with _loop_as_missing():
            return open(path, "rb")

    def read(self, path: str) -> pa.Buffer:
        with pa.memory_map(path) as mapped:
            return mapped.read_buffer()

    def write(self, path: str, fill: Callable[[BinaryIO], object]) -> None:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        unfinished = _beside(path)
        try:
            with open(unfinished, "wb") as file:
                fill(file)
                file.flush()
                os.fsync(file.fileno())  # or a power cut could leave a published file empty
            os.replace(unfinished, path)
        finally:
            self.delete(unfinished)

    def copy(self, source: str, target: str) -> None:
        with self.open(source) as stream:
            self.write(target, lambda file: shutil.copyfileobj(stream, file))

    def rename(self, source: str, target: str) -> None:
        os.replace(source, target)

    def delete(self, path: str) -> None:
        with contextlib.suppress(FileNotFoundError):
            if os.path.isdir(path) and not os.path.islink(path):
                shutil.rmtree(path)
            else:
                os.unlink(path)

    def link(self, path: str, target: str) -> bool:
        unfinished = _beside(path)
        try:
            os.symlink(target, unfinished)
        except OSError as error:
            if error.errno in _NO_LINKS:
                return False
            raise
        os.replace(unfinished, path)
        return True

    def link_target(self, path: str) -> str | None:
        return os.readlink(path) if os.path.islink(path) else None


def worker_scratch() -> str | None:
    """In a task, a folder that Spark clears when the application ends, even if the worker was killed."""
    return next(filter(os.path.isdir, os.environ.get("SPARK_LOCAL_DIRS", "").split(",")), None)


@contextlib.contextmanager
def _loop_as_missing() -> Iterator[None]:
    """A link that leads back to itself is one more broken link."""
    try:
        yield
    except OSError as error:
        if error.errno == errno.ELOOP:
            raise FileNotFoundError(errno.ENOENT, "its link leads in a circle", error.filename) from None
        raise


def _beside(path: str) -> str:
    return os.path.join(os.path.dirname(path), f"{UNFINISHED}{uuid.uuid4().hex}")
