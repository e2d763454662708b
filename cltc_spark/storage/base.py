"""What the product needs of a file system. A path is an absolute local path or a URI."""

from collections.abc import Callable
from typing import BinaryIO, NamedTuple, Protocol

import pyarrow as pa

UNFINISHED = ".cltc-unfinished-"  # starts the name of a file that is still being written


class Entry(NamedTuple):
    path: str
    is_folder: bool
    size: int
    modified: float  # seconds, by the file system's clock
    version: str  # changes whenever the file does

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


class FileSystem(Protocol):
    def stat(self, path: str) -> Entry | None: ...

    def children(self, folder: str) -> list[Entry]:
        """Empty if there is no such folder."""

    def glob(self, pattern: str) -> list[Entry]: ...

    def real_path(self, path: str) -> str:
        """The same for every spelling of one place."""

    def open(self, path: str) -> BinaryIO:
        """A seekable stream."""

    def read(self, path: str) -> pa.Buffer: ...

    def write(self, path: str, fill: Callable[[BinaryIO], object]) -> None:
        """Creates or replaces a file in one step, with its folders, so that a repeated task does no harm."""

    def copy(self, source: str, target: str) -> None:
        """In one step, like `write`."""

    def rename(self, source: str, target: str) -> None: ...

    def delete(self, path: str) -> None:
        """A file, a link, or a folder with all that it holds. A missing one is no error."""

    def link(self, path: str, target: str) -> bool:
        """Points a link at a relative target in one step. False where the file system has no links."""

    def link_target(self, path: str) -> str | None: ...
