"""A file that a job reads, which may be a member of an archive."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from cltc_spark.ingest.archives import Member
from cltc_spark.ingest.folders import partition_values
from cltc_spark.readers.records import Source, Untyped
from cltc_spark.storage import Storage


class InputFile(NamedTuple):
    path: str  # of a member: the archive's, a slash, and its own
    size: int
    version: str
    member: Member | None = None
    folder_label: str | None = None
    is_table: bool = False  # as far as the listing can tell. Only then does a missing column stop the job
    frame: str | None = None  # the name of the DataFrame that it is a copy of, or a part of one

    @property
    def name(self) -> str:
        return self.frame or printable_path(self.path)

    @property
    def stored_path(self) -> str:
        return self.member.archive.path if self.member else self.path

    def source(self, storage: Storage, split: int = 0, splits: int = 1) -> Source:
        if member := self.member:
            return Source(self.name, self.size, lambda: member.open(storage), split, splits, is_seekable=False)
        return Source(self.name, self.size, lambda: storage.of(self.path).open(self.path), split, splits)

    def partition_values(self, columns: Sequence[str]) -> dict[str, Untyped]:
        return partition_values(self.name.split("/")[:-1], columns)


def printable_path(path: str) -> str:
    """The path as text, even if it is not UTF-8."""
    return os.fsencode(path).decode(errors="backslashreplace")
