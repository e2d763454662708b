"""From the paths that a user gives to a list of files, in source order."""

import fnmatch
import glob
import heapq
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
from cltc_spark.settings import GivenFrame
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
        if isinstance(given, GivenFrame):
            copies = (InputFile(entry.path, entry.size, entry.version) for entry in given.files)
            listing.files += (file._replace(is_table=True, frame=str(given)) for file in copies)
            continue
        path = storage.locate(given)
        stored, inside = _split_at_archive(storage, path)
        root, tops = _matches(storage, stored)
        if not tops:
            raise UserError(f"{option} {given} does not exist: check the path")
        system, found = storage.of(path), 0
        files: list[InputFile] = []
        for top in tops:
            listing.reached.append(top.path)
            for entry, real_path in _walk(system, top, system.real_path(top.path), listing, ()):
                key = f"{real_path}/{inside}"
                if key not in counts:
                    own = _files_of(storage, entry, inside, entry.path == root, logs, listing.skipped)
                    counts[key] = len(own)
                    files += own
                found += counts[key]
        if not found:
            raise UserError(f"{option} {given} holds no files: check the path, and that its disk is mounted")
        listing.files_by_path[path] = found
        labels = folder_labels(_folders_below(root, files), label_column)
        for file, label, is_table in zip(files, labels, _are_tables(storage, files), strict=True):
            listing.files.append(file._replace(folder_label=label, is_table=is_table))
    return listing


def _split_at_archive(storage: Storage, path: str) -> tuple[str, str]:
    """For data.zip/train.csv, the archive and the path within it. Any other path stays whole."""
    for slash in re.finditer("/", path):
        head = path[: slash.start()]
        if is_archive(head) and (entry := storage.of(path).stat(head)) and not entry.is_folder:
            return head, path[slash.end() :]
    return path, ""


def _files_of(
    storage: Storage, entry: Entry, inside: str, is_given: bool, logs: TableLogs, skipped: Counter[str]
) -> list[InputFile]:
    """The file itself, or the members of an archive that match `inside`. What is left out is counted in `skipped`."""
    itself = InputFile(entry.path, entry.size, entry.version)
    if not logs.is_live(entry.path):
        skipped[UNCOMMITTED] += 1
        return []
    if not is_archive(entry.path):
        return [itself]
    contents = list_archive(storage, entry)
    if contents.is_locked and is_given:
        raise UserError(f"{entry.path} needs a password: unpack it first")
    members = [one for one in contents.members if not any(map(_SYSTEM_FILE.fullmatch, one.name.split("/")))]
    skipped[SYSTEM_FILE] += contents.others + len(contents.members) - len(members)
    if inside:
        members = [one for one in members if is_within(one.name, inside) or fnmatch.fnmatchcase(one.name, inside)]
    files = [InputFile(f"{entry.path}/{member.name}", member.size, entry.version, member) for member in members]
    return files if contents.is_whole else [*files, itself]  # which becomes the reject for the rest


def _folders_below(root: str, files: Sequence[InputFile]) -> list[list[str]]:
    """Each file's folders below the given path, as if every archive were unpacked where it lies."""

    def folders(path: str) -> list[str]:
        return printable_path(path).strip("/").split("/")[:-1]

    outer = [
        folders(file.stored_path.removeprefix(root)) if is_within(file.stored_path, root) else [] for file in files
    ]
    inner = [folders(file.member.name) if file.member else [] for file in files]
    if len({tuple(own[:1]) for own in inner}) == 1:  # most archives hold one folder with all the rest
        inner = [own[1:] for own in inner]
    return [first + second for first, second in zip(outer, inner, strict=True)]


def _are_tables(storage: Storage, files: Sequence[InputFile]) -> list[bool]:
    """Which files must have the columns. A small table among pages, such as a site's manifest.json, need not.

    Of the files whose names say nothing, such as part-00000, a few are opened. The others are taken to be like those.
    """
    unnamed = {file.path: file for file in files if not formats.has_telling_name(file.path)}
    filled = [file for file in unnamed.values() if file.size]
    largest = heapq.nlargest(1, (file for file in filled if not file.member), key=lambda file: file.size)
    opened = {file.path: _holds_table(storage, file) for file in [*filled[:_SNIFFED_FILES], *largest]}
    most_are_tables = 2 * sum(opened.values()) > len(opened)
    are_tables = [
        opened.get(file.path, most_are_tables) if file.path in unnamed else formats.is_table(file.path)
        for file in files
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
