"""Chooses a file's reader, by its first bytes and its name, and says into how many splits to cut it."""

import importlib
import math
import re
from collections.abc import Iterator
from dataclasses import replace
from types import ModuleType

from cltc_spark.readers import single
from cltc_spark.readers.columns import MissingColumn
from cltc_spark.readers.compression import SUFFIXES, chunks, has_packed_name
from cltc_spark.readers.records import Item, Reject, Schema, Skip, Source
from cltc_spark.readers.sniffing import SNIFFED_BYTES, binary_format, text_format
from cltc_spark.readers.streams import peek
from cltc_spark.readers.stripes import MAX_STRIPED_SPLITS

SPLIT_BYTES = 16 << 20
DAMAGED_ARCHIVE = "truncated or corrupt archive"
_PACKING = 3  # text shrinks to about a third in gzip and Parquet


def _by_extension(groups: dict[str, str]) -> dict[str, str]:
    return {extension: value for extensions, value in groups.items() for extension in extensions.split()}


# A format goes by its extension. Readers are named, so that a task imports only the libraries that its files need.
_TABLES = _by_extension(
    {
        "jsonl ndjson json jl jsonlines": "json_lines",
        "parquet parq pq": "parquet",
        "csv tsv tab": "delimited",
        "xlsx xlsm": "excel",
        "fasttext": "fasttext",
    }
)
_READERS = _TABLES | _by_extension({"warc wet wat": "warc"})
ARCHIVES = _by_extension({"zip wacz": "zip", "tar tgz tbz tbz2 txz tzst": "tar"})
_PAGES = ("html", "htm", "xhtml", "shtml")
_SCRIPTS = ("css", "js", "mjs")
_SKIPPED = _by_extension(
    {
        "jpg jpeg png gif webp avif heic bmp ico svg tif tiff psd": "image",
        "mp3 mp4 m4a m4v wav ogg flac aac avi mov mkv webm flv wmv swf": "audio or video",
        "woff woff2 ttf otf eot exe dll so class jar pyc crc": single.BINARY,
    }
)
_NOT_READ = _by_extension(
    {
        "xls xlsb ods numbers": "save it as .xlsx or .csv",
        "lz4 lzma lzo deflate snappy 7z rar": "unpack it first",
        "pdf doc docx odt rtf ppt pptx epub mht mhtml": "convert it to text or HTML",
        "avro orc arrow feather seq sqlite db pkl pickle": "export it as Parquet or JSON Lines",
        "arc": "convert it to WARC",
    }
)
# What follows the extension: the query in a mirrored page's name, a codec, or a crawler's mark on an unfinished file.
_TRAILER = re.compile(rf"\?[^?]*=.*|(?<=\.css)\?.*|(?<=\.js)\?.*|({SUFFIXES})?(\.open)?$")


def read(source: Source, schema: Schema) -> Iterator[Item]:
    """The items of one split of a file."""
    found, pieces = _format_of(source, schema)
    if found in _READERS:
        yield from _read_with_fitting_options(_reader(found), source, schema)
    elif source.split == 0:
        yield _only_item(source, found, pieces)


def check(source: Source, schema: Schema) -> None:
    """Raises, from a look at the file's head, the `UserError` that `read` would raise."""
    if holds_table(source, schema):
        next(read(source, schema), None)


def is_table(name: str) -> bool:
    """By its name."""
    return extension_of(name) in _TABLES


def has_telling_name(name: str) -> bool:
    extension = extension_of(name)
    return any(extension in known for known in (_READERS, ARCHIVES, _PAGES, _SCRIPTS, _SKIPPED, _NOT_READ))


def holds_table(source: Source, schema: Schema) -> bool:
    return _format_of(source, schema)[0] in _TABLES


def split_count(name: str, size: int, cores: int, *, is_seekable: bool = True) -> int:
    """Any number is right for any file: a reader leaves empty the splits that it cannot use."""
    reader = _READERS.get(extension_of(name))
    if reader is None and has_telling_name(name):
        return 1
    is_packed = has_packed_name(name)
    plain_size = size * _PACKING if is_packed or reader in ("parquet", "excel") else size
    wanted = max(1, math.ceil(plain_size / SPLIT_BYTES))
    reads_ranges = reader in ("json_lines", "parquet", None) and is_seekable and not is_packed
    return wanted if reads_ranges else min(wanted, cores, MAX_STRIPED_SPLITS)


def extension_of(name: str) -> str:
    """In lower case, without the dot and without a codec's suffix."""
    _, dot, extension = _TRAILER.sub("", name.rpartition("/")[2].lower(), count=1).rpartition(".")
    return extension if dot else ""


def _format_of(source: Source, schema: Schema) -> tuple[str, Iterator[bytes]]:
    """The format, and the file's content. What the first bytes show beats the name."""
    named = extension_of(source.name)
    if named in _SKIPPED or named in _NOT_READ or named in ARCHIVES:
        return named, iter(())
    head, pieces = peek(chunks(source), SNIFFED_BYTES)
    found = binary_format(head)
    if _READERS.get(named) == "excel" and found in ("zip", "docx", "doc"):  # its own reader tells what is wrong
        found = None
    if found is None and named not in _SCRIPTS and _READERS.get(named) not in ("json_lines", "warc"):
        found = text_format(head, schema)
        if found == "csv" and named in (*_PAGES, "md"):  # a document may open with a table
            found = None
    return found or named, pieces


def _only_item(source: Source, found: str, pieces: Iterator[bytes]) -> Item:
    if found in _SKIPPED:
        return Skip(_SKIPPED[found])
    if found in _NOT_READ:
        return Reject(0, f".{found} files are not read: {_NOT_READ[found]}")
    if found in ARCHIVES:  # the listing has put their members in the place of all others
        if not source.is_seekable:
            return Reject(0, "an archive within an archive is not read: unpack it first")
        if found != extension_of(source.name):
            return Reject(0, f"an archive under another name: add .{found} to its name")
        return Reject(0, DAMAGED_ARCHIVE, damaged=True)
    if found in _SCRIPTS:
        head, pieces = peek(pieces, SNIFFED_BYTES)
        if not single.starts_as_page(head):  # such as an article about Node.js
            return Skip("style sheet or script")
    return single.read(pieces, is_html=found in _PAGES)


def _read_with_fitting_options(reader: ModuleType, source: Source, schema: Schema) -> Iterator[Item]:
    """A column option applies to each table that has its column. Another table is read by the field's own name."""
    try:
        yield from reader.read(source, schema)
    except MissingColumn as missing:  # raised before any item
        if missing.field not in schema.columns:
            raise
        others = {field: name for field, name in schema.columns.items() if field != missing.field}
        try:
            yield from _read_with_fitting_options(reader, source, replace(schema, columns=others))
        except MissingColumn as again:
            is_same_field = again.field in (missing.field, "text")  # "text" also stands for "html"
            raise (missing if is_same_field else again) from None


def _reader(found: str) -> ModuleType:
    return importlib.import_module(f"cltc_spark.readers.{_READERS[found]}")
