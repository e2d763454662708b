"""JSON Lines. A plain file is split by byte range: a line belongs to the split in which it starts."""

import io
import itertools
import re
from collections.abc import Iterator
from functools import cache

from cltc_spark.readers import json_array
from cltc_spark.readers.compression import chunks, is_plain
from cltc_spark.readers.decoded import as_utf8, sample_encoding
from cltc_spark.readers.json_rows import JsonRows
from cltc_spark.readers.records import Item, LineCount, Schema, Source
from cltc_spark.readers.streams import (
    CHUNK_BYTES,
    buffered,
    peek,
    stored_chunks,
)
from cltc_spark.readers.stripes import striped
from cltc_spark.text.pages import MAX_PAGE_BYTES

# An array, whatever the file is called, or objects that are indented or not parted by line feeds.
_NOT_LINES = re.compile(rb"\s*(\[\s*(\{|\]\s*\Z)|\[\s*?[\r\n]|\{[ \t]*[\r\n]+\s*\"|\{[^\n]*\}\r\{)")
_ARRAY = re.compile(rb"\s*\[")


def check(source: Source, schema: Schema) -> None:
    JsonRows(source.name, schema).check(_texts_from_start(source)[0])


def read(source: Source, schema: Schema) -> Iterator[Item]:
    check(source, schema)
    texts, are_lines = _texts_from_start(source)
    if are_lines and source.splits > 1 and is_plain(source):
        encoding = "ascii" if next(stored_chunks(source), b"").isascii() else _file_encoding(source)
        if not encoding.startswith("utf-16"):  # in which a line feed's byte also occurs within letters
            return _read_range(source, schema, encoding)
    return striped(source, enumerate(texts, 1), JsonRows(source.name, schema).convert)


def _texts_from_start(source: Source) -> tuple[Iterator[bytes | None], bool]:
    """The JSON text of each row, and whether these are the file's lines."""
    head, pieces = peek(as_utf8(chunks(source)), 4096)
    if _NOT_LINES.match(head) or (_ARRAY.match(head) and not re.search(r"(?i)\.(jsonl|ndjson)\b", source.name)):
        return json_array.elements(pieces), False
    return _lines(buffered(pieces)), True


def _file_encoding(source: Source) -> str:
    return sample_encoding(itertools.dropwhile(bytes.isascii, stored_chunks(source)))[0]


def _read_range(source: Source, schema: Schema, head_encoding: str) -> Iterator[Item]:
    start, end = (source.size * split // source.splits for split in (source.split, source.split + 1))
    origin = max(start - 1, 0)
    stream = buffered(stored_chunks(source, origin))
    if start:
        _skip_line(stream, end - origin)

    # After an ASCII head, the bytes that tell the encoding may be far in: they are sought once a line is not UTF-8.
    encoding = cache(lambda: _file_encoding(source))

    def to_text(line: bytes) -> str:
        return line.decode("ascii" if line.isascii() else encoding(), "replace")

    is_utf8 = head_encoding.startswith(("utf-8", "ascii"))
    rows = JsonRows(source.name, schema, to_text if is_utf8 else None)
    number = 0
    for number, line in enumerate(_lines(stream, end - origin), 1):
        utf8 = line if is_utf8 or line is None else line.decode(head_encoding, "replace").encode()
        if (item := rows.convert(number, utf8)) is not None:
            yield item
    yield LineCount(number)


def _lines(stream: io.BufferedReader, end: float = float("inf")) -> Iterator[bytes | None]:
    """The lines that start before `end`, with None for one that is too large."""
    position = stream.tell()
    while position < end and (line := stream.readline(MAX_PAGE_BYTES + 1)):
        if len(line) > MAX_PAGE_BYTES and not line.endswith(b"\n"):
            _skip_line(stream, end)
            position = stream.tell()
            yield None
        else:
            position += len(line)
            yield line


def _skip_line(stream: io.BufferedReader, end: float) -> None:
    while stream.tell() < end and (part := stream.readline(CHUNK_BYTES)) and not part.endswith(b"\n"):
        pass
