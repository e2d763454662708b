"""The file that an export writes. It replaces an earlier export only while that is as it was written.

A hidden file beside it holds the hash of what was written, as a CSV file has no place for one.
"""

import contextlib
import fnmatch
import hashlib
import posixpath
from collections.abc import Callable, Iterator
from typing import BinaryIO

from cltc_spark.errors import UserError
from cltc_spark.output.record import RunRecord
from cltc_spark.storage import Storage, is_local, is_within
from cltc_spark.storage.pointer import FORMS, MARKER

_READ_BY_A_JOB = ("input", "labelled", "gold", "classes", "topics", "reviewed", "lexicon", "glossary", "stop_words")
_CHUNK = 1 << 20


class Target:
    def __init__(self, storage: Storage, given: str, overwrite: bool) -> None:
        self.given, self._storage, self._overwrite = given, storage, overwrite
        located = storage.locate(given)
        self._files = storage.of(located)
        self.path = self._files.real_path(located)  # a link stays, and what it leads to is replaced
        folder, name = posixpath.split(self.path)
        self._receipt = f"{folder}/.{name}.cltc-export"

    @property
    def is_earlier_export(self) -> bool:
        return bool(self._files.stat(self.path) and self._files.stat(self._receipt))

    @property
    def is_replaceable(self) -> bool:
        """Whether replacing it loses nobody's work."""
        entry = self._files.stat(self.path)
        if entry is None or entry.size == 0:
            return True
        return self.is_earlier_export and self._storage.read_bytes(self._receipt) == self._hash()

    def check(self, record: RunRecord) -> None:
        """Raises unless the file may be written."""
        self._check_folders()
        for path in self._inputs(record):
            if is_within(self.path, path) or fnmatch.fnmatchcase(self.path, path):
                raise UserError(f"--to {self.given} overlaps {path}, which the run's job reads: name another file")
        self._check_unchanged()

    def write(self, fill: Callable[[BinaryIO], object]) -> None:
        def fill_and_check(file: BinaryIO) -> None:
            fill(file)
            self._check_unchanged()  # somebody may have saved it in the meantime

        try:
            self._files.write(self.path, fill_and_check)
        except PermissionError as error:
            raise UserError(f"--to {self.given} cannot be written ({error.strerror}): name another") from None
        self._storage.write_bytes(self._receipt, self._hash())

    def _check_unchanged(self) -> None:
        entry = self._files.stat(self.path)
        if entry and entry.is_folder:
            raise UserError(f"--to {self.given} is a folder: name a file")
        if self._overwrite or self.is_replaceable:
            return
        mend = "move it away, name another file, or give --overwrite"
        if not self.is_earlier_export:
            raise UserError(f"{self.given} exists, and cltc export did not write it there: {mend}")
        raise UserError(f"{self.given} was changed since it was exported, and may hold corrections: {mend}")

    def _hash(self) -> bytes:
        digest = hashlib.sha256()
        with self._files.open(self.path) as stream:
            while chunk := stream.read(_CHUNK):
                digest.update(chunk)
        return digest.hexdigest().encode()

    def _check_folders(self) -> None:
        """Goes up from the file's own folder, as far as the user may look."""
        parts = self.path.split("/")
        root = 3 if "://" in self.path else 1  # the parts of a root, such as s3a://bucket
        with contextlib.suppress(PermissionError):
            for depth in range(len(parts) - 1 - root):
                folder = "/".join(parts[: -1 - depth])
                if (entry := self._files.stat(folder)) and not entry.is_folder:
                    raise UserError(f"--to {self.given} cannot be made, as {folder} is a file: name another")
                if (depth or parts[-1].lower() in FORMS) and self._files.stat(f"{folder}/{MARKER}"):
                    raise UserError(f"--to {self.given} lies among the results in {folder}: name a file outside it")

    def _inputs(self, record: RunRecord) -> Iterator[str]:
        """The run's own inputs. Its documents' paths are stored in full, and the others as they were given."""
        given = [path for paths in record.files.values() for path in paths]
        for name in _READ_BY_A_JOB:
            value = record.settings.get(name) or []
            given += [] if name in record.files else [value] if isinstance(value, str) else value
        scheme = "file:" if is_local(self.path) else self.path.partition("/")[0]
        for path in given:
            if is_local(path) or path.startswith(("file:", scheme)):  # another file system may need a JVM, or be gone
                located = self._storage.locate(path)
                yield self._storage.of(located).real_path(located)
