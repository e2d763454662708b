"""JSON Lines. A plain file is split by byte range: a line belongs to the split in which it starts."""

import codecs
import io
import itertools
import re
from collections.abc import Iterator
from functools import cache

from cltc_spark.readers import json_array
from cltc_spark.readers.compression import chunks, is_plain
from cltc_spark.readers.decoded import as_utf8, table_encoding
from cltc_spark.readers.json_rows import JsonRows
from cltc_spark.readers.records import Item, LineCount, Schema, Source
from cltc_spark.readers.streams import CHUNK_BYTES, TOO_LARGE, Damaged, buffered, peek, stored_chunks
from cltc_spark.readers.stripes import striped
from cltc_spark.text.pages import MAX_PAGE_BYTES

# An array, whatever the file is called, or objects that are indented or not parted by line feeds.
_NOT_LINES = re.compile(rb"\s*(\[\s*(\{|\]\s*\Z)|\[\s*?[\r\n]|\{[ \t]*[\r\n]+\s*\"|\{[^\n]*\}\r\{)")
_FIRST_LINE_GOES_ON = re.compile(rb'\s*\{[^\n]*(":\s*[\[{][ \t\r]*\n\s*["{\[]|,[ \t\r]*\n\s*")')
_ARRAY = re.compile(rb"\s*\[")
_OBJECT = re.compile(rb"\s*\{")
_HUGE_OBJECT = f"one JSON object {TOO_LARGE}: if it holds many records, save them as JSON Lines"


def _check(source: Source, schema: Schema) -> None:
    rows = JsonRows(source.name, schema)
    rows.check(_texts_from_start(source, rows)[0])


def read(source: Source, schema: Schema) -> Iterator[Item]:
    _check(source, schema)
    rows = JsonRows(source.name, schema)
    texts, are_lines = _texts_from_start(source, rows)
    if are_lines and source.splits > 1 and is_plain(source) and not _is_utf16(source):
        return _read_range(source, rows)
    return striped(source, enumerate(texts, 1), rows.convert)


def _texts_from_start(source: Source, rows: JsonRows) -> tuple[Iterator[bytes | None], bool]:
    """The JSON text of each row, and whether these are the file's lines."""
    head, pieces = peek(as_utf8(chunks(source)), 4096)
    is_array = _ARRAY.match(head) and not re.search(r"(?i)\.(jsonl|ndjson)\b", source.name)
    are_lines = not (is_array or _NOT_LINES.match(head) or _FIRST_LINE_GOES_ON.match(head))
    texts = _lines(buffered(pieces)) if are_lines else json_array.elements(pieces)
    if _OBJECT.match(head):
        first, texts = _first_two(texts)
        if first == [None]:
            return _then_damage([], Damaged(_HUGE_OBJECT)), False
        if len(first) == 1 and first[0] and (table := rows.unfolded(first[0])):
            return iter(table), False
    return texts, are_lines


def _first_two(texts: Iterator[bytes | None]) -> tuple[list[bytes | None], Iterator[bytes | None]]:
    """The first two texts that are not blank, or none if damage comes before, and all the texts again."""
    seen: list[bytes | None] = []
    first: list[bytes | None] = []
    try:
        for text in texts:
            seen.append(text)
            if text is None or text.strip(b" \t\r\n\0\x1a"):
                first.append(text)
            if len(first) == 2:
                break
    except Damaged as damage:
        return [], _then_damage(seen, damage)
    return first, itertools.chain(seen, texts)


def _then_damage(texts: list[bytes | None], damage: Damaged) -> Iterator[bytes | None]:
    yield from texts
    raise damage


def _is_utf16(source: Source) -> bool:
    """In UTF-16, a line feed's byte also occurs within letters."""
    return next(stored_chunks(source), b"").startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


def _read_range(source: Source, rows: JsonRows) -> Iterator[Item]:
    start, end = (source.size * split // source.splits for split in (source.split, source.split + 1))
    origin = max(start - 1, 0)
    stream = buffered(stored_chunks(source, origin))
    if start:
        _skip_line(stream, end - origin)

    # The bytes that show the encoding may be far in, so they are only sought for a line that needs them.
    encoding = cache(lambda: table_encoding(stored_chunks(source)))
    number = 0
    for number, line in enumerate(_lines(stream, end - origin), 1):
        if line and not line.isascii() and encoding() != "utf-8":
            line = line.decode(encoding()).encode()
        if (item := rows.convert(number, line)) is not None:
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
