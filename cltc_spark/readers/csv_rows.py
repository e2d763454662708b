"""Splits delimited text into rows, so that one badly quoted row does not swallow those after it."""

import csv
import io
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from cltc_spark.readers.streams import CHUNK_BYTES, TOO_LARGE, Damaged, buffered
from cltc_spark.text.pages import MAX_PAGE_BYTES

BROKEN_QUOTES = "broken quoting"

Row = list[str] | str  # its cells, or why it cannot be read


class Dialect(NamedTuple):
    delimiter: str
    width: int | None = None  # the header's number of cells, once it is known; 0 takes no badly quoted line for a row
    escape: str | None = None


class _RowTooLarge(Exception):
    pass


class _Lines:
    """Feeds the CSV parser, and keeps the current row's lines so that they can be read again."""

    def __init__(self, utf8: Iterator[bytes]) -> None:
        self._text = io.TextIOWrapper(buffered(utf8), "utf-8", "replace", newline="")
        self._again: deque[str] = deque()
        self._size = 0
        self.of_row: list[str] = []
        self.ran_out = False

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        line = self._read(MAX_PAGE_BYTES + 1)
        if not line:
            self.ran_out = True
            raise StopIteration
        self.of_row.append(line)
        self._size += len(line)
        if self._size > MAX_PAGE_BYTES:
            raise _RowTooLarge
        return line

    def start_row(self) -> None:
        self.of_row, self._size, self.ran_out = [], 0, False

    def read_again_after_first(self) -> None:
        self._again.extendleft(reversed(self.of_row[1:]))

    def skip_rest_of_row(self) -> None:
        """The row ends at the first line break outside quotes."""
        quotes, line = sum(line.count('"') for line in self.of_row), self.of_row[-1]
        while line and (quotes % 2 or not line.endswith(("\n", "\r"))):
            line = self._read(CHUNK_BYTES)
            quotes += line.count('"')
        if quotes % 2:
            raise Damaged("ends inside a quoted cell")

    def _read(self, limit: int) -> str:
        return self._again.popleft() if self._again else self._text.readline(limit)


def rows(utf8: Iterator[bytes], dialect: Dialect) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_PAGE_BYTES + 1))
    lines = _Lines(utf8)
    parser = csv.reader(
        lines, delimiter=dialect.delimiter, escapechar=dialect.escape, skipinitialspace=True, strict=True
    )
    while True:
        lines.start_row()
        row: Row
        try:
            row = next(parser)
        except StopIteration:
            return
        except _RowTooLarge:
            lines.skip_rest_of_row()
            row = TOO_LARGE
        except csv.Error:
            row = _badly_quoted(lines, dialect)
        yield row


def _badly_quoted(lines: _Lines, dialect: Dialect) -> Row:
    """Many writers never quote, so a quotation mark may be part of the text: then the line alone is a full row."""

    def cells(line: str) -> list[str]:
        return line.rstrip("\r\n").split(dialect.delimiter)

    def is_full(line: str) -> bool:
        return dialect.width in (None, len(cells(line)))

    if lines.ran_out and not all(is_full(line) and line[-1] in "\r\n" for line in lines.of_row if line.strip()):
        raise Damaged("ends inside a quoted cell")
    first = lines.of_row[0]
    if all(map(is_full, filter(str.strip, lines.of_row[:2]))):
        lines.read_again_after_first()
        return cells(first)
    if len(lines.of_row) > 1 and dialect.width and len(cells(lines.of_row[1])) >= dialect.width:
        lines.read_again_after_first()  # the quote was left open, and these are rows of their own
    return BROKEN_QUOTES
