"""What a file's first bytes say about its format, for the many files whose names say nothing or mislead."""

import itertools
import re
from collections import Counter

from cltc_spark.readers.columns import match_columns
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
    "tar": rb".{257}ustar(\0|  \0)",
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
_PROSE = re.compile(rb": |([.!?]|\xe3\x80\x82|\xa1\xa3)$")  # with the Chinese full stop, in UTF-8 and GBK
_TAB = re.compile(rb"[\t\x01]")  # the second is Hive's delimiter
_LIST_ITEM = re.compile(
    rb"(\(?\w{1,3}[.)]|\d+([.:]\d+)+|[\x80-\xff]*\d+[\x80-\xff]+|[^\t]*:|[-*]|\xe2\x80\xa2)\t"
)  # such as "1.", "1.2", "第1条", "From:" or a bullet
_FIRST_CELL = re.compile(rb'"?([^,"]{1,30})"?,\S')

# All set by judgement.
_LINES = 50  # that are looked at
_TITLE_LINES = 2  # above a header
_FEWEST_ROWS, _ROW_SHARE = 8, 0.9  # of a table without a header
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
    if text.startswith(b"<"):
        return None
    lines = text.split(b"\n", _LINES)
    lines = [line.strip() for line in (lines[:-1] if is_cut or len(lines) > _LINES else lines) if line.strip()]
    if len(lines) < 2:
        return None
    if all(map(_FASTTEXT_LABEL.search, lines)):
        return "fasttext"
    return "csv" if _has_header(head, lines, schema) or _has_columns(lines) else None


def _has_header(head: bytes, lines: list[bytes], schema: Schema) -> bool:
    """Prose may start with "Text, images and video", so a header needs two fields, or no space after a delimiter."""
    for place, (line, below) in enumerate(itertools.pairwise(lines[: _TITLE_LINES + 2])):
        found = _DELIMITER.search(line)
        if found and len(line) <= _LONGEST_HEADER and found[0] in below and not _PROSE.search(line):
            decoded = [one for one in decode(head[: 4 * _LONGEST_HEADER]).split("\n") if one.strip()]
            cells = "".join(decoded[place : place + 1]).strip().split(found[0].decode())
            names, is_spaced = [cell.strip('" ') for cell in cells], any(cell.startswith(" ") for cell in cells)
            if len(match_columns(names, schema).keys() | match_columns(names, Schema()).keys()) > is_spaced:
                return True
    return False


def _has_columns(lines: list[bytes]) -> bool:
    """Without a header: nearly all lines have the same tabs, or start with a number or a label and a comma."""
    if len(lines) < _FEWEST_ROWS:
        return False
    tabs = Counter(len(_TAB.findall(line)) for line in lines if not _LIST_ITEM.match(line))
    if any(count and rows >= _ROW_SHARE * len(lines) for count, rows in tabs.items()):
        return True
    firsts = [found[1] for found in map(_FIRST_CELL.match, lines) if found]
    is_dialogue = all(map(bytes.__eq__, firsts, firsts[2:]))  # two speakers in turn
    return len(firsts) == len(lines) and (
        all(map(bytes.isdigit, firsts)) or (1 < len(set(firsts)) <= len(lines) / 2 and not is_dialogue)
    )
