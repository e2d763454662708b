"""Chooses a file's reader by its name, and says into how many splits to cut it."""

import importlib
import math
import re
from collections.abc import Iterator
from types import ModuleType

from cltc_spark.readers import single
from cltc_spark.readers.compression import SUFFIXES, has_packed_name
from cltc_spark.readers.records import Item, Reject, Schema, Skip, Source
from cltc_spark.readers.stripes import MAX_STRIPED_SPLITS

SPLIT_BYTES = 16 << 20
_PACKING = 3  # text shrinks to about a third in gzip and Parquet


def _by_extension(groups: dict[str, str]) -> dict[str, str]:
    return {extension: value for extensions, value in groups.items() for extension in extensions.split()}


# Modules by name, so that a task imports only the libraries that its files need.
_TABLES = _by_extension(
    {"jsonl ndjson json": "json_lines", "parquet parq pq": "parquet", "csv tsv tab": "delimited", "xlsx xlsm": "excel"}
)
_WEB_ARCHIVES = ("warc", "wet", "wat")
_PAGES = ("html", "htm", "xhtml", "shtml")
_SKIPPED = _by_extension(
    {
        "jpg jpeg png gif webp avif heic bmp ico svg tif tiff psd": "image",
        "mp3 mp4 m4a m4v wav ogg flac aac avi mov mkv webm flv wmv swf": "audio or video",
        "css js mjs": "style sheet or script",
        "woff woff2 ttf otf eot exe dll so class jar pyc crc": single.BINARY,
    }
)
_NOT_READ = _by_extension(
    {
        "xls xlsb ods numbers": "save it as .xlsx or .csv",
        "zip tar tgz lz4 snappy 7z rar wacz": "unpack it first",
        "pdf doc docx odt rtf ppt pptx epub mht mhtml": "convert it to text or HTML",
        "avro orc arrow feather sqlite db pkl pickle": "export it as Parquet or JSON Lines",
        "arc": "convert it to WARC",
    }
)
# What follows the extension: the query in a mirrored page's name, gzip, or a crawler's mark on an unfinished archive.
_TRAILER = re.compile(rf"\?[^?]*=.*|(?<=\.css)\?.*|(?<=\.js)\?.*|({SUFFIXES})?(\.open)?$")


def read(source: Source, schema: Schema) -> Iterator[Item]:
    """The items of one split of a file."""
    extension = extension_of(source.name)
    if extension in _TABLES or extension in _WEB_ARCHIVES:
        yield from _module(_TABLES.get(extension, "warc")).read(source, schema)
    elif source.split:
        return
    elif extension in _SKIPPED:
        yield Skip(_SKIPPED[extension])
    elif extension in _NOT_READ:
        yield Reject(0, f".{extension} files are not read: {_NOT_READ[extension]}")
    else:
        yield single.read(source, is_html=extension in _PAGES)


def check(source: Source, schema: Schema) -> None:
    """Raises, from a look at the file's head, the `UserError` that `read` would raise."""
    if module := _TABLES.get(extension_of(source.name)):
        _module(module).check(source, schema)


def is_table(name: str) -> bool:
    return extension_of(name) in _TABLES


def split_count(name: str, size: int, cores: int) -> int:
    extension = extension_of(name)
    module = _TABLES.get(extension)
    if module is None and extension not in _WEB_ARCHIVES:
        return 1
    is_packed = has_packed_name(name)
    plain_size = size * _PACKING if is_packed or module in ("parquet", "excel") else size
    wanted = max(1, math.ceil(plain_size / SPLIT_BYTES))
    can_be_split = module in ("json_lines", "parquet") and not is_packed
    return wanted if can_be_split else max(1, min(wanted, cores, MAX_STRIPED_SPLITS))


def extension_of(name: str) -> str:
    """In lower case, without the dot and without `.gz`."""
    _, dot, extension = _TRAILER.sub("", name.rpartition("/")[2].lower(), count=1).rpartition(".")
    return extension if dot else ""


def _module(name: str) -> ModuleType:
    return importlib.import_module(f"cltc_spark.readers.{name}")
