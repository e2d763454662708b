"""From the paths that a user gives to a list of files, in source order."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import unquote

from cltc_spark.errors import UserError
from cltc_spark.readers import formats
from cltc_spark.readers.columns import folded_name
from cltc_spark.readers.records import Source, Untyped
from cltc_spark.storage import Storage, is_local, is_within
from cltc_spark.storage.base import Entry, FileSystem
from cltc_spark.storage.pointer import MARKER, through_pointer

_GLOB = re.compile(r"[*?\[{]")
_SYSTEM_FILE = re.compile(
    r"\..*|~\$.*|.*\._COPYING_|Thumbs\.db|desktop\.ini|__MACOSX|lost\+found"
    r"|_(SUCCESS|temporary|(common_|spark_)?metadata|committed_.*|started_.*)"
)


class InputFile(NamedTuple):
    path: str
    size: int
    version: str
    folder_label: str | None  # the sub-folder of the given path that it lies in
    is_incidental: bool = False  # a small table among pages, such as a site's manifest.json, may lack the columns

    @property
    def name(self) -> str:
        """The path as text, even if it is not UTF-8."""
        return os.fsencode(self.path).decode(errors="backslashreplace")

    def source(self, storage: Storage, split: int = 0, splits: int = 1) -> Source:
        return Source(self.name, self.size, lambda: storage.of(self.path).open(self.path), split, splits)

    def partition_values(self, columns: Sequence[str]) -> dict[str, Untyped]:
        """The values that `name=value` folders on the file's path give to any of these columns."""
        values = dict(filter(None, map(_partition, self.name.split("/")[:-1])))
        return {name: Untyped(values[folded_name(name)]) for name in columns if folded_name(name) in values}


@dataclass
class Listing:
    files: list[InputFile] = field(default_factory=list)
    files_by_path: dict[str, int] = field(default_factory=dict)
    reached: list[str] = field(default_factory=list)  # what the given paths, their globs and their links lead to
    system_files: int = 0


def list_files(storage: Storage, option: str, paths: Sequence[str]) -> Listing:
    listing, seen = Listing(), set()
    for given in paths:
        path = storage.locate(given)
        root, tops = _matches(storage, path)
        if not tops:
            raise UserError(f"{option} {given} does not exist: check the path")
        system, found, files = storage.of(path), 0, []
        for top in tops:
            listing.reached.append(top.path)
            for entry, identity in _walk(system, top, system.real_path(top.path), listing, ()):
                found += 1
                if identity not in seen:  # paths may overlap
                    seen.add(identity)
                    files.append(InputFile(entry.path, entry.size, entry.version, _folder_label(root, entry.path)))
        if not found:
            raise UserError(f"{option} {given} holds no files: check the path, and that its disk is mounted")
        listing.files_by_path[path] = found
        listing.files += _with_incidental_tables(files)
    return listing


def _with_incidental_tables(files: list[InputFile]) -> list[InputFile]:
    """Marks the tables that are few among other files, and smaller than those together."""
    is_table = [formats.is_table(file.path) for file in files]
    if not 0 < 2 * sum(is_table) < len(files):
        return files
    others = sum(file.size for file, table in zip(files, is_table, strict=True) if not table)
    return [
        file._replace(is_incidental=table and file.size < others) for file, table in zip(files, is_table, strict=True)
    ]


def _matches(storage: Storage, path: str) -> tuple[str, list[Entry]]:
    """The folder whose sub-folders are labels, and what the path names."""
    system = storage.of(path)
    if system.stat(f"{path}/{MARKER}") and system.stat(through_pointer(storage, f"{path}/documents")):
        path = f"{path}/documents"
    path = through_pointer(storage, path)
    if entry := system.stat(path):
        return entry.path, [entry]
    if not _GLOB.search(path):
        return path, []
    root = path.rpartition("/")[0]
    while root and _GLOB.search(root) and not system.stat(root):  # a real folder's name may have brackets
        root = root.rpartition("/")[0]
    found = system.glob((glob.escape(root) if is_local(root) else root) + path.removeprefix(root))
    return root, sorted(
        entry for entry in found if not any(map(_SYSTEM_FILE.fullmatch, entry.path.removeprefix(root).split("/")))
    )


def _walk(
    system: FileSystem, entry: Entry, real_path: str, listing: Listing, above: tuple[str, ...]
) -> Iterator[tuple[Entry, str]]:
    """The files at or under an entry, each with a path that is the same however it was reached."""
    if not entry.is_folder:
        yield entry, real_path
        return
    if real_path in above:  # a link that leads back up
        return
    try:
        children = sorted(system.children(entry.path))
    except PermissionError:
        raise UserError(f"{entry.path} may not be read: mend its permissions") from None
    for child in children:
        if _SYSTEM_FILE.fullmatch(child.name):
            listing.system_files += 1
        elif child.is_folder and system.link_target(child.path):
            listing.reached.append(child.path)
            yield from _walk(system, child, system.real_path(child.path), listing, (*above, real_path))
        else:
            yield from _walk(system, child, f"{real_path}/{child.name}", listing, (*above, real_path))


def _folder_label(root: str, path: str) -> str | None:
    """The value of a `label=` folder below the root, or else the name of the first folder."""
    folders = path.removeprefix(root).strip("/").split("/")[:-1] if is_within(path, root) else []
    for folder in folders:
        if (partition := _partition(folder)) and partition[0] == "label":
            return partition[1] or None
    return os.fsencode(folders[0]).decode(errors="backslashreplace") if folders else None


def _partition(folder: str) -> tuple[str, str] | None:
    """The column and the value of a folder named `name=value`, as Spark and Hive partition a table."""
    name, equals, value = folder.partition("=")
    if not equals:
        return None
    return folded_name(unquote(name)), unquote(value).replace("__HIVE_DEFAULT_PARTITION__", "")
