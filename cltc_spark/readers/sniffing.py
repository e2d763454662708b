"""What a file's first bytes say about its format, for the many files whose names say nothing or mislead."""

import re

from cltc_spark.readers.columns import CONTENT, match_columns
from cltc_spark.readers.records import Schema
from cltc_spark.text.decoding import decode

SNIFFED_BYTES = 1 << 16

# Each format goes by its usual extension.
_MAGIC = {
    "parquet": rb"PAR1[\x00-\x1f]",
    "warc": rb"WARC/[01]\.\d+\r?\n",
    "xlsx": rb"PK\x03\x04.*?xl/(workbook|worksheets/|_rels/|theme/|styles|sharedStrings)",
    "docx": rb"PK\x03\x04.*?(word/(document|_rels/)|\[Content_Types\]\.xml)",
    "zip": rb"PK\x03\x04",
    "tar": rb".{257}ustar[\0 ]",
    "pdf": rb"%PDF-",
    "doc": rb"\xd0\xcf\x11\xe0",
    "7z": rb"7z\xbc\xaf",
    "rar": rb"Rar!\x1a",
    "lz4": rb"\x04\x22\x4d\x18",
    "orc": rb"ORC[\x00-\x08\x0b-\x0c\x0e-\x1f]|ORC\n[\x00-\x08]",
    "avro": rb"Obj\x01",
    "arrow": rb"ARROW1\0\0",
    "seq": rb"SEQ\x06",
    "sqlite": rb"SQLite format 3\0",
}
_ANY_MAGIC = re.compile(b"|".join(b"(?P<_%b>%b)" % (name.encode(), magic) for name, magic in _MAGIC.items()), re.DOTALL)
_JSON_START = re.compile(rb'(\[\s*)?\{\s*"')
_SECOND_OBJECT = re.compile(rb'\}[,\r]*\n\s*\{\s*"')
_FASTTEXT_LABEL = re.compile(rb"(^|\s)__label__\S")
_DELIMITER = re.compile(rb"[,\t;|]")
_LINES = 5  # that must look alike
_LONGEST_HEADER = 2000  # bytes


def binary_format(head: bytes) -> str | None:
    found = _ANY_MAGIC.match(head)
    return str(found.lastgroup).removeprefix("_") if found else None


def text_format(head: bytes, schema: Schema) -> str | None:
    """The format of text that plainly holds records. `head` is the whole file, or at least SNIFFED_BYTES of it."""
    is_cut = len(head) >= SNIFFED_BYTES
    # Without BOMs and NULs, the punctuation of UTF-16 is that of ASCII too.
    text = head[:SNIFFED_BYTES].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if _JSON_START.match(text):
        return "json" if is_cut or _SECOND_OBJECT.search(text) or text.rstrip().endswith((b"}", b"]")) else None
    lines = [line.rstrip(b"\r") for line in text.split(b"\n", _LINES)[:_LINES] if line.strip()]
    if text.startswith(b"<") or len(lines) < 2:
        return None
    if all(map(_FASTTEXT_LABEL.search, lines[: -1 if is_cut else None])):
        return "fasttext"
    return "csv" if _has_header(head, lines, schema) or _has_tab_columns(lines) else None


def _has_header(head: bytes, lines: list[bytes], schema: Schema) -> bool:
    """Prose may start with "Text, images and video", so a header needs two fields, or no space after a delimiter."""
    first = _DELIMITER.search(lines[0])
    if first is None or len(lines[0]) > _LONGEST_HEADER or first[0] not in lines[1]:
        return False
    names = decode(head[: 2 * _LONGEST_HEADER]).lstrip().splitlines()[0].split(first[0].decode())
    fields = [
        match_columns([name.strip('" ') for name in names], one).keys()
        for one in (schema, Schema())  # as in `read`
    ]
    is_spaced = any(name.startswith(" ") for name in names)
    return any(not found.isdisjoint(CONTENT) and (len(found) > 1 or not is_spaced) for found in fields)


def _has_tab_columns(lines: list[bytes]) -> bool:
    """Such as lines of a label, a tab and a text. Tabs that indent do not count."""
    tabs = {line.strip().count(b"\t") for line in lines}
    return len(lines) == _LINES and len(tabs) == 1 and tabs != {0}
