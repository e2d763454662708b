"""From the paths that a user gives to a list of files, in source order."""

import glob
import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from cltc_spark.errors import UserError
from cltc_spark.ingest.archives import is_archive, list_archive
from cltc_spark.ingest.folders import folder_labels
from cltc_spark.ingest.input_files import InputFile, printable_path
from cltc_spark.ingest.table_logs import TableLogs
from cltc_spark.readers import formats
from cltc_spark.readers.records import Schema
from cltc_spark.storage import Storage, is_local, is_within
from cltc_spark.storage.base import Entry, FileSystem
from cltc_spark.storage.pointer import MARKER, through_pointer

_GLOB = re.compile(r"[*?\[{]")
_SYSTEM_FILE = re.compile(
    r"\..*|~\$.*|.*\._COPYING_|Thumbs\.db|desktop\.ini|__MACOSX|lost\+found"
    r"|_(SUCCESS|temporary|(common_|spark_)?metadata|committed_.*|started_.*)"
)
SYSTEM_FILE, UNCOMMITTED = "hidden or system file", "file that a streaming job did not commit"
_SNIFFED_FILES = 5


@dataclass
class Listing:
    files: list[InputFile] = field(default_factory=list)
    files_by_path: dict[str, int] = field(default_factory=dict)
    reached: list[str] = field(default_factory=list)  # what the given paths, their globs and their links lead to
    skipped: Counter[str] = field(default_factory=Counter)  # files, by reason


def list_files(storage: Storage, option: str, paths: Sequence[str], label_column: str | None = None) -> Listing:
    listing, logs = Listing(), TableLogs(storage)
    counts: dict[str, int] = {}  # by real path: 1, or an archive's members. Paths may overlap
    for given in paths:
        path = storage.locate(given)
        root, tops = _matches(storage, path)
        if not tops:
            raise UserError(f"{option} {given} does not exist: check the path")
        system, found = storage.of(path), 0
        files: list[tuple[InputFile, list[str]]] = []
        for top in tops:
            listing.reached.append(top.path)
            for entry, real_path in _walk(system, top, system.real_path(top.path), listing, ()):
                if real_path not in counts:
                    before = len(files)
                    if logs.is_live(real_path):
                        files += _with_folders(storage, root, entry, listing)
                    else:
                        listing.skipped[UNCOMMITTED] += 1
                    counts[real_path] = len(files) - before
                found += counts[real_path]
        if not found:
            raise UserError(f"{option} {given} holds no files: check the path, and that its disk is mounted")
        listing.files_by_path[path] = found
        labels = folder_labels([folders for _, folders in files], label_column)
        are_tables = _are_tables(storage, [file for file, _ in files])
        for (file, _), label, is_table in zip(files, labels, are_tables, strict=True):
            listing.files.append(file._replace(folder_label=label, is_table=is_table))
    return listing


def _with_folders(storage: Storage, root: str, entry: Entry, listing: Listing) -> list[tuple[InputFile, list[str]]]:
    """The file, or an archive's members, each with its folders below the root."""
    below_root = entry.path.removeprefix(root) if is_within(entry.path, root) else ""
    itself = InputFile(entry.path, entry.size, entry.version), printable_path(below_root).strip("/").split("/")[:-1]
    if not is_archive(entry.path):
        return [itself]
    contents = list_archive(storage, entry)
    members = [one for one in contents.members if not any(map(_SYSTEM_FILE.fullmatch, one.name.split("/")))]
    listing.skipped[SYSTEM_FILE] += contents.others + len(contents.members) - len(members)
    inner = [printable_path(member.name).split("/")[:-1] for member in members]
    # Most archives hold one folder with all the rest. It is a label only as in english/sports.zip/sports/1.txt.
    if len({tuple(folders[:1]) for folders in inner}) == 1 and (entry.path == root or max(map(len, inner)) > 1):
        inner = [folders[1:] for folders in inner]
    files = [
        (InputFile(f"{entry.path}/{member.name}", member.size, entry.version, member), itself[1] + folders)
        for member, folders in zip(members, inner, strict=True)
    ]
    return files if contents.is_whole else [*files, itself]  # which becomes the reject for the rest


def _are_tables(storage: Storage, files: Sequence[InputFile]) -> list[bool]:
    """Which files must have the columns. A small table among pages, such as a site's manifest.json, need not.

    Files whose names say nothing, such as part-00000, are taken for tables if most of the first few are.
    """
    are_unnamed = [not formats.has_telling_name(file.path) for file in files]
    first = list(
        itertools.islice((file for file in itertools.compress(files, are_unnamed) if file.size), _SNIFFED_FILES)
    )
    unnamed_are_tables = 2 * sum(_holds_table(storage, file) for file in first) > len(first)
    are_tables = [
        unnamed_are_tables if is_unnamed else formats.is_table(file.path)
        for file, is_unnamed in zip(files, are_unnamed, strict=True)
    ]
    if 2 * sum(are_tables) >= len(files):
        return are_tables
    others = sum(file.size for file, is_table in zip(files, are_tables, strict=True) if not is_table)
    return [is_table and file.size >= others for file, is_table in zip(files, are_tables, strict=True)]


def _holds_table(storage: Storage, file: InputFile) -> bool:
    try:
        return formats.holds_table(file.source(storage), Schema())
    except (PermissionError, FileNotFoundError):  # its task names the file
        return False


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
            listing.skipped[SYSTEM_FILE] += 1
        elif child.is_folder and system.link_target(child.path):
            listing.reached.append(child.path)
            yield from _walk(system, child, system.real_path(child.path), listing, (*above, real_path))
        else:
            yield from _walk(system, child, f"{real_path}/{child.name}", listing, (*above, real_path))
