"""Splits delimited text into rows, so that one badly quoted row does not swallow those after it."""

import csv
import itertools
import re
from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from cltc_spark.readers.backslashes import ESCAPE, well_formed_row, with_text_backslashes_doubled
from cltc_spark.readers.csv_lines import Lines, RowTooLarge
from cltc_spark.readers.stray_quotes import Surroundings, Verdict, may_hide_rows, plain_cells
from cltc_spark.readers.streams import TOO_LARGE, Damaged
from cltc_spark.text.pages import MAX_PAGE_BYTES

BROKEN_QUOTES = "broken quoting"
UNCLEAR_QUOTES = "unclear whether quotation marks join several lines"

_NEARBY_LINES = 30  # are compared with a doubtful row, on each side
_LONG_RUN = 500  # lines
_TRUSTED_AFTER = 20  # doubtful cells that proved real: the writer quotes, so its cells need no more judging

Row = list[str] | str  # its cells, or why it cannot be read


class Dialect(NamedTuple):
    delimiter: str
    width: int | None = None  # the header's number of cells, once it is known
    is_header: Callable[[list[str]], bool] = lambda _: False  # tells a later header, which no cell may swallow


def rows(utf8: Iterator[bytes], dialect: Dialect) -> Iterator[Row]:
    return iter(RowReader(utf8, dialect))


class RowReader:
    """The `csv` module reads each row. Those that it refuses, or may have misread, get a second look.

    `has_escapes` tells whether the file has backslash escapes. It is not asked until a row may have one.
    """

    def __init__(
        self, utf8: Iterator[bytes], dialect: Dialect, has_escapes: Callable[[], bool] = lambda: False
    ) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), MAX_PAGE_BYTES + 1))
        self._lines = Lines(utf8)
        self._has_escapes = has_escapes
        self._before: deque[str] = deque(maxlen=_NEARBY_LINES)  # the first line of each recent row
        self._saw_stray_quote = False
        self.use(dialect)

    def use(self, dialect: Dialect) -> None:
        """Sets the dialect of the rows to come, as files that were joined may differ."""
        self._delimiter, self._width, self._is_header = dialect
        self._standard = self._parser(self._lines)
        self._real_cells = 0

    def __iter__(self) -> Iterator[Row]:
        lines = self._lines
        while True:
            lines.start_row()
            try:
                row = next(self._standard)
            except StopIteration:
                return
            except (csv.Error, RowTooLarge):
                row = None
            first = lines.of_row[0]
            if row is None or len(lines.of_row) > 1 or ('"' in first and self._is_doubtful(row, first)):
                yield from self._second_look(row)
            else:
                yield row
            self._before.append(first)

    def _parser(self, lines: Iterator[str], escape: str | None = None) -> Iterator[list[str]]:
        return csv.reader(lines, delimiter=self._delimiter, escapechar=escape, skipinitialspace=True, strict=True)

    def _is_doubtful(self, row: list[str], line: str) -> bool:
        return len(row) != self._width or ("\\" in line and ESCAPE.search(line) is not None and self._has_escapes())

    def _second_look(self, row: list[str] | None) -> list[Row]:
        """`row` is the standard reading of the current lines, if there is one."""
        text = "".join(self._lines.of_row)
        if "\\" in text and ESCAPE.search(text) and len(text) <= MAX_PAGE_BYTES:
            row = self._better_reading(row)
        if row is None:
            return self._badly_quoted()
        if len(self._lines.of_row) > 1:
            return self._several_lines(row)
        return [self._short_row(row) if self._width and len(row) < self._width else row]

    def _short_row(self, row: list[str]) -> Row:
        """Two cells may have merged between stray quotation marks."""
        cells = plain_cells(self._lines.of_row[0], self._delimiter)
        if len(cells) == self._width and self._surroundings(self._lines.peek(_NEARBY_LINES)).writer_never_quotes:
            return cells
        return row

    def _better_reading(self, standard: list[str] | None) -> list[str] | None:
        """The row with or without backslash escapes. Mostly only one of the two is well formed."""
        is_standard = self._is_well_formed(standard, has_escapes=False)
        if is_standard and not self._has_escapes():
            return standard
        escaped = self._read_again(self._parser(with_text_backslashes_doubled(self._lines), "\\"))
        if self._is_well_formed(escaped, has_escapes=True) or (escaped and not is_standard and self._has_escapes()):
            return escaped
        return self._read_again(self._standard)

    def _is_well_formed(self, row: list[str] | None, has_escapes: bool) -> bool:
        pattern = well_formed_row(self._delimiter, has_escapes)
        return row is not None and pattern.fullmatch("".join(self._lines.of_row)) is not None

    def _read_again(self, parser: Iterator[list[str]]) -> list[str] | None:
        self._lines.unread(self._lines.of_row)
        self._lines.start_row()
        try:
            return next(parser)
        except (csv.Error, RowTooLarge):
            return None

    def _several_lines(self, row: list[str]) -> list[Row]:
        if not self._width or self._real_cells >= _TRUSTED_AFTER:
            return [row]
        if not self._saw_stray_quote and not may_hide_rows(row, self._delimiter):
            return [row]
        lines = self._lines.of_row
        verdict = self._surroundings(self._lines.peek(_NEARBY_LINES)).judge(lines)
        if verdict is Verdict.ONE_ROW:
            self._real_cells += 1
            return [row]
        self._real_cells = 0
        if verdict is Verdict.UNCLEAR:
            return _each_rejected(lines, UNCLEAR_QUOTES)
        self._lines.unread(lines[1:])
        return [self._line_alone(lines[0])]

    def _badly_quoted(self) -> list[Row]:
        """Many writers never quote, so a quotation mark may be part of the text: then the line alone is a row."""
        self._real_cells, self._saw_stray_quote = 0, True
        lines = self._lines
        surroundings = self._surroundings(after=[])  # the lines to come may be inside the cell
        first, *taken = lines.of_row
        is_too_large = sum(map(len, lines.of_row)) > MAX_PAGE_BYTES
        if is_too_large and not (taken and surroundings.are_rows(taken[:_NEARBY_LINES])):
            lines.skip_rest_of_row()
            return [TOO_LARGE]
        if lines.ran_out and not (first.endswith(("\n", "\r")) and surroundings.are_rows(taken)):
            if any(map(surroundings.is_row, taken)):
                return _each_rejected(lines.of_row, BROKEN_QUOTES)
            raise Damaged("ends inside a quoted cell")
        if len(taken) > _LONG_RUN and taken[0].count('"') > 1:  # each of these rows would scan all the others again
            lines.most_lines = _NEARBY_LINES
        lines.unread(taken)
        rest_of_cell = self._rest_of_cell(surroundings)
        if not rest_of_cell:
            return [self._line_alone(first)]
        lines.drop(len(rest_of_cell))
        return _each_rejected([first, *rest_of_cell], BROKEN_QUOTES)

    def _rest_of_cell(self, surroundings: Surroundings) -> list[str]:
        """The next lines, if they are no rows and end a quoted cell. Left alone, each would become a document."""
        ahead = self._lines.peek(_NEARBY_LINES)
        fragments = list(itertools.takewhile(lambda line: not surroundings.is_row(line), ahead))
        closing = re.compile(rf'"({re.escape(self._delimiter)}|\s*$)')
        last = max((at for at, line in enumerate(fragments) if closing.search(line)), default=-1)
        return fragments[: last + 1]

    def _line_alone(self, line: str) -> Row:
        cells = plain_cells(line, self._delimiter)
        return cells if self._width in (None, len(cells)) else BROKEN_QUOTES

    def _surroundings(self, after: list[str]) -> Surroundings:
        first, width = self._lines.of_row[0], self._width or 1
        return Surroundings(first, self._before, after, self._delimiter, width, self._is_header)


def _each_rejected(lines: list[str], reason: str) -> list[Row]:
    """Each line may have been a row, so each is counted."""
    return [reason if line.strip() else [] for line in lines]
