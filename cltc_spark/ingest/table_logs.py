"""Tables whose log says which of their files are live. Their folders also hold deleted and unfinished rows."""

import contextlib
import json
import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from cltc_spark.errors import UserError
from cltc_spark.storage import Storage, is_local

_DATA_FILE = re.compile(r"part-.*|.*\.parquet")
_ICEBERG_FILE = re.compile(r"(v\d+|\d+-[0-9a-f-]{36})(\.gz)?\.metadata\.json")
LOG_FILE = re.compile(rf"(.*/)?((_delta_log|\.hoodie|_spark_metadata)/.*|metadata/{_ICEBERG_FILE.pattern})")
_STREAM_LOG, _BATCH_FILE = "_spark_metadata", re.compile(r"(\d+)(\.compact)?")


class TableLogs:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._committed: dict[str, set[str] | None] = {}  # by folder: the files that a streaming job's log names

    def is_live(self, path: str) -> bool:
        """Raises for a file of a table whose log is not read. A glob or a link may lead deep into one."""
        if not _DATA_FILE.fullmatch(posixpath.basename(path)):
            return True
        path = self._storage.of(path).real_path(path) if is_local(path) else path
        for folder in _folders_above(path):
            if folder not in self._committed:
                self._committed[folder] = None
                with contextlib.suppress(PermissionError):  # the user's rights may end below this folder
                    self._refuse_other_tables(folder)
                    self._committed[folder] = self._stream_files(f"{folder}/{_STREAM_LOG}")
            if (committed := self._committed[folder]) is not None:
                return posixpath.basename(path) in committed
        return True

    def _refuse_other_tables(self, folder: str) -> None:
        files = self._storage.of(folder)
        if files.stat(f"{folder}/_delta_log"):
            kind = "Delta"
        elif files.stat(f"{folder}/.hoodie"):
            kind = "Hudi"
        elif any(_ICEBERG_FILE.fullmatch(entry.name) for entry in files.children(f"{folder}/metadata")):
            kind = "Iceberg"
        else:
            return
        raise UserError(
            f"{folder} is a table of {kind}, whose files also hold deleted rows: export the live ones with "
            f'spark.read.format("{kind.lower()}").load(TABLE).write.parquet(FOLDER), and give that folder'
        )

    def _stream_files(self, log: str) -> set[str] | None:
        """Each batch has a file of JSON lines under a version line. A compact one stands for all before it too."""
        entries = [entry for entry in self._storage.of(log).children(log) if _BATCH_FILE.fullmatch(entry.name)]
        if not entries:
            return set() if self._storage.of(log).stat(log) else None
        names = set()
        for entry in sorted(entries, key=lambda entry: -int(entry.name.partition(".")[0])):
            try:
                lines = self._storage.read_bytes(entry.path).splitlines()[1:]
                names |= {unquote(posixpath.basename(json.loads(line)["path"])) for line in lines}
            except (ValueError, KeyError):
                raise UserError(f"{entry.path}, the log of a streaming job, is damaged: restore it") from None
            if entry.name.endswith(".compact"):
                break
        return names


def _folders_above(path: str) -> Iterator[str]:
    """Nearest first. A `name=value` folder lies within its table, so it has no log."""
    folder = posixpath.dirname(path)
    while folder.strip("/") and not folder.endswith(":"):
        if "=" not in posixpath.basename(folder):
            yield folder
        folder = posixpath.dirname(folder)
