"""Zip and tar archives as folders: their members are listed and read like any other files."""

import functools
import lzma
import posixpath
import re
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any, BinaryIO, NamedTuple, cast

from cltc_spark.errors import UserError
from cltc_spark.ingest.table_logs import LOG_FILE
from cltc_spark.readers.compression import chunks, is_plain
from cltc_spark.readers.formats import ARCHIVES, DAMAGED_ARCHIVE, extension_of
from cltc_spark.readers.records import Source
from cltc_spark.readers.streams import CHUNK_BYTES, Damaged, buffered, stored_chunks
from cltc_spark.storage import Storage
from cltc_spark.storage.base import Entry
from cltc_spark.text.decoding import decode

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800  # flags of a zip's member
_SURROGATE = re.compile("[\udc80-\udcff]")  # as `tarfile` gives the bytes of a name that is not UTF-8
_SPOOLED_BYTES = 32 << 20  # of a compressed tar's member are kept in memory, and more on disk


class Member(NamedTuple):
    archive: Entry
    name: str  # its path within the archive
    size: int
    place: int  # its number in a zip, or the offset of its bytes in a tar

    def open(self, storage: Storage) -> BinaryIO:
        """A stream that is not seekable."""
        return cast(BinaryIO, buffered(_opened(storage, self.archive).content(self)))


class Contents(NamedTuple):
    members: list[Member]  # in the order in which they are quickest to read
    others: int  # links, overwritten members, and a WACZ's indexes
    is_whole: bool
    is_locked: bool  # by a password


def is_archive(path: str) -> bool:
    return extension_of(path) in ARCHIVES


def list_archive(storage: Storage, archive: Entry) -> Contents:
    members: dict[str, Member] = {}
    entries, is_whole, reader = 0, True, _opened(storage, archive)
    try:
        for member in reader.members():
            entries += 1
            if member is not None:
                name = posixpath.normpath(f"/{member.name}").lstrip("/")
                members.pop(name, None)  # as in unpacking, the later of one name stays
                members[name] = member
    except Damaged:
        is_whole = False
    names = _decoded([name.encode(errors="surrogateescape") if _SURROGATE.search(name) else name for name in members])
    wanted = [member._replace(name=name) for member, name in zip(members.values(), names, strict=True)]
    if any(map(LOG_FILE.fullmatch, members)):
        raise UserError(f"{archive.path} holds a table with a log, such as Delta's or Hudi's: unpack it first")
    captures = [member for member in wanted if member.name.startswith("archive/") and ".warc" in member.name]
    if captures and "datapackage.json" in members:  # a WACZ
        wanted = captures
    return Contents(wanted, entries - len(wanted), is_whole, reader.is_locked)


class _Zip:
    def __init__(self, archive: Entry, source: Source) -> None:
        self._archive, self._source, self.is_locked = archive, source, False

    @functools.cached_property
    def _file(self) -> zipfile.ZipFile:
        try:
            return zipfile.ZipFile(self._source.open())
        except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
            raise Damaged(DAMAGED_ARCHIVE) from error

    def members(self) -> Iterator[Member | None]:
        infos = self._file.infolist()
        self.is_locked = any(info.flag_bits & _ENCRYPTED for info in infos)
        if any(info.header_offset < 0 for info in infos):  # the file has lost its start
            raise Damaged(DAMAGED_ARCHIVE)
        # Windows stores names in its own encoding, such as GBK, which `zipfile` takes for code page 437.
        names = _decoded([one.filename.encode("cp437") if _has_legacy_name(one) else one.filename for one in infos])
        for name, at in sorted((name.replace("\\", "/"), at) for at, name in enumerate(names)):
            if not name.endswith("/"):
                yield Member(self._archive, name, infos[at].file_size, at)

    def content(self, member: Member) -> Iterator[bytes]:
        info = self._file.filelist[member.place]
        if info.flag_bits & _ENCRYPTED:
            raise Damaged("needs a password: unpack it first")
        try:
            with self._file.open(info) as stream:
                while piece := stream.read(CHUNK_BYTES):
                    yield piece
        except NotImplementedError as error:  # such as Deflate64
            raise Damaged("packed by a method that is not read: unpack it first") from error
        except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError) as error:
            if isinstance(error, OSError) and str(error) != "Invalid data stream":  # which is bzip2's complaint
                raise
            raise Damaged(DAMAGED_ARCHIVE) from error


def _has_legacy_name(info: zipfile.ZipInfo) -> bool:
    return not info.flag_bits & _UTF8_NAME and not info.filename.isascii() and info.filename == info.orig_filename


def _decoded(names: list[str | bytes]) -> list[str]:
    """Names of unknown encoding are decoded together, as one alone is too short to show it."""
    unknown = [name.replace(b"\n", b" ") for name in names if isinstance(name, bytes)]
    texts = iter(decode(b"\n".join(unknown)).split("\n"))
    return [name if isinstance(name, str) else next(texts, name.decode(errors="replace")) for name in names]


class _CheckedHeader(tarfile.TarInfo):
    """`tarfile` takes a cut or corrupt header for the archive's end."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Any:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":
                raise
            raise Damaged(DAMAGED_ARCHIVE) from error


class _Tar:
    """A compressed tar can only be read from its start. So the stream stays open and moves on from member to member.

    Readers open a file more than once, so what has been read of the current member is kept.
    """

    is_locked = False

    def __init__(self, archive: Entry, source: Source) -> None:
        self._archive, self._source, self._is_plain = archive, source, is_plain(source)
        self._stream: Any = None
        self._current: Member | None = None
        self._spool = tempfile.SpooledTemporaryFile(_SPOOLED_BYTES)  # noqa: SIM115

    def members(self) -> Iterator[Member | None]:
        stream = self._source.open() if self._is_plain else buffered(chunks(self._source))
        files: dict[str, tarfile.TarInfo] = {}  # for hard links, which stand for an earlier member
        mode: Any = "r:" if self._is_plain else "r|"
        try:
            with stream, tarfile.open(fileobj=stream, mode=mode, tarinfo=_CheckedHeader, encoding="utf-8") as file:
                for info in file:
                    if info.isfile() and not info.issparse():
                        files[info.name] = info
                    if target := files.get(info.linkname if info.islnk() else info.name):
                        yield Member(self._archive, info.name, target.size, target.offset_data)
                    elif not info.isdir():
                        yield None
        except tarfile.TarError as error:
            raise Damaged(DAMAGED_ARCHIVE) from error

    def content(self, member: Member) -> Iterator[bytes]:
        done, stored = 0, stored_chunks(self._source, member.place)
        while done < member.size:
            piece = next(stored, b"")[: member.size - done] if self._is_plain else self._unpacked(member, done)
            if not piece:
                raise Damaged(DAMAGED_ARCHIVE)
            done += len(piece)
            yield piece

    def _unpacked(self, member: Member, start: int) -> bytes:
        """Some of the member's bytes from `start` on."""
        try:
            if member != self._current:
                self._move_to(member)
            while (spooled := self._spool.seek(0, 2)) <= start:
                if not self._spool.write(self._stream.read1(min(CHUNK_BYTES, member.size - spooled))):
                    break
        except BaseException:
            self._stream = self._current = None  # the next reader starts afresh
            raise
        self._spool.seek(start)
        return self._spool.read(CHUNK_BYTES)

    def _move_to(self, member: Member) -> None:
        if self._stream is None or self._stream.tell() > member.place:
            self._stream = buffered(chunks(self._source))
        while (gap := member.place - self._stream.tell()) and self._stream.read1(min(gap, CHUNK_BYTES)):
            pass
        self._spool.truncate(0)
        self._current = member


_last_opened: dict[Entry, _Zip | _Tar] = {}


def _opened(storage: Storage, archive: Entry) -> _Zip | _Tar:
    """The last archive stays open, as its members are read one after another, also by a worker's next task."""
    if archive not in _last_opened:
        source = Source(archive.path, archive.size, lambda: storage.of(archive.path).open(archive.path))
        _last_opened.clear()
        _last_opened[archive] = (_Zip if ARCHIVES[extension_of(archive.path)] == "zip" else _Tar)(archive, source)
    return _last_opened[archive]
