"""Tells a quoted cell of several lines from rows that lie between two stray quotation marks.

Both are valid CSV, so the evidence is in the table: whether the lines look like the rows around them, and whether
the file's writer quotes cells at all.
"""

import re
from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import cached_property

_NUMBERED = re.compile(r"(\D*)(\d{1,18})")
_HASH = re.compile(r"[0-9a-fA-F-]{16,}")
_DIGITS = re.compile(r"\d+")
_SMALL_NUMBER = re.compile(r"\d{1,3}\D")
_FEWEST_DOUBTFUL_LINES = 5  # in valid CSV, fewer lines often have a row's number of commas by chance


class Verdict(Enum):
    ONE_ROW = auto()
    SEVERAL_ROWS = auto()
    UNCLEAR = auto()


def plain_cells(line: str, delimiter: str) -> list[str]:
    """The line's cells if quotation marks are only text."""
    return line.rstrip("\r\n").split(delimiter)


def may_hide_rows(row: Sequence[str], delimiter: str) -> bool:
    """A quick test that clears most real cells: they have doubled quotation marks, or no delimiter outside prose."""
    for cell in row:
        if ("\n" in cell or "\r" in cell) and '"' not in cell:
            in_prose = cell.count(f"{delimiter} ") if delimiter in ",;" else 0
            if len(row) == 1 or cell.count(delimiter) > in_prose:
                return True
    return False


class Surroundings:
    """The lines around a doubtful row, whose own lines start with `first`."""

    def __init__(
        self,
        first: str,
        before: Sequence[str],
        after: Sequence[str],
        delimiter: str,
        width: int,
        is_header: Callable[[list[str]], bool],
    ) -> None:
        self._first, self._delimiter, self._width, self._is_header = first, delimiter, width, is_header
        self._after = [line for line in after if line.strip()]
        self._lines = [*before, *self._after]
        # The keys are the columns that the opening quotation mark leaves alone, such as an id or a label.
        opening = next((at for at, cell in enumerate(self._cells(first)) if cell.lstrip(" ").startswith('"')), 0)
        self._keys_lead = opening > 0
        self._keys = range(min(opening, width)) if self._keys_lead else range(1, width)

    def judge(self, lines: Sequence[str]) -> Verdict:
        """`lines` parse as one row. The strongest evidence comes first."""
        lines = [line for line in lines if line.strip()]
        if self._width == 1:
            return Verdict.UNCLEAR if self._has_stray_quotes else Verdict.ONE_ROW
        if self._after and self._counts_on(self._after[0]):
            return Verdict.ONE_ROW
        is_numbered_on = any(map(self._counts_on, lines[1:3]))
        if self._has_quoted_cells and not self._has_stray_quotes:
            return Verdict.UNCLEAR if is_numbered_on else Verdict.ONE_ROW
        inner = lines[1:] if self._keys_lead else lines[:-1]  # the remaining line has the row's own keys
        if is_numbered_on or self._has_header(lines) or _most([self._has_telling_key(line) for line in inner]):
            return Verdict.SEVERAL_ROWS
        full = sum(len(self._cells(line)) == self._width and self.is_row(line) for line in lines)
        starts_with_keys = self._keys_lead and not any(map(_SMALL_NUMBER.match, inner))
        is_telling = self.writer_never_quotes or starts_with_keys or len(lines) >= _FEWEST_DOUBTFUL_LINES
        if 2 * full > len(lines) and is_telling:
            return Verdict.SEVERAL_ROWS if self._has_stray_quotes else Verdict.UNCLEAR
        return Verdict.UNCLEAR if self._has_stray_quotes and not self._has_quoted_cells else Verdict.ONE_ROW

    @property
    def writer_never_quotes(self) -> bool:
        return self._has_stray_quotes or (self._delimiter == "\t" and not self._has_quoted_cells)

    def is_row(self, line: str) -> bool:
        """Whether the line looks like a row of its own, and not like a part of a cell."""
        if self._has_familiar_key(line) or self._has_header([line]):
            return True
        cells = self._cells(line)
        return len(cells) >= self._width and all(_DIGITS.search(cells[at]) for at in self._numbered_keys)

    def are_rows(self, lines: Sequence[str]) -> bool:
        return self._has_header(lines) or _most([self.is_row(line) for line in lines if line.strip()])

    def _has_header(self, lines: Sequence[str]) -> bool:
        return any(self._is_header(self._cells(line)) for line in lines)

    def _cells(self, line: str) -> list[str]:
        return plain_cells(line, self._delimiter)

    def _counts_on(self, line: str) -> bool:
        """Whether the line has the number after the doubtful row's, as `a8` follows `a7`."""
        own, other = self._cells(self._first), self._cells(line)
        if not self._keys_lead or len(other) < 2:
            return False
        this, following = _NUMBERED.fullmatch(own[0]), _NUMBERED.fullmatch(other[0])
        return bool(this and following and this[1] == following[1] and int(this[2]) + 1 == int(following[2]))

    def _has_telling_key(self, line: str) -> bool:
        """A real cell's line may start with a small number too, as in "1,200 dollars" or in a list."""
        return self._has_familiar_key(line) and (self.writer_never_quotes or not _SMALL_NUMBER.match(line))

    def _has_familiar_key(self, line: str) -> bool:
        cells = self._cells(line)
        return len(cells) > 1 and any(_shape(cells[at]) in self._shapes[at] for at in self._keys if at < len(cells))

    @cached_property
    def _key_columns(self) -> dict[int, list[str]]:
        """The shapes of each key column's cells."""
        rows = [self._cells(line) for line in ([self._first] if self._keys_lead else []) + self._lines]
        rows = [row for row in rows if len(row) >= self._width]
        return {at: [_shape(row[at]) for row in rows if row[at].strip()] for at in self._keys}

    @cached_property
    def _shapes(self) -> dict[int, set[str]]:
        return {at: set(shapes) for at, shapes in self._key_columns.items()}

    @cached_property
    def _numbered_keys(self) -> list[int]:
        """The key columns whose cells have digits, as most ids do."""
        return [at for at, shapes in self._key_columns.items() if shapes and _most(["0" in shape for shape in shapes])]

    @cached_property
    def _has_quoted_cells(self) -> bool:
        """A quoted header, a doubled quotation mark or a quoted delimiter."""
        delimiter = re.escape(self._delimiter)
        needed = rf'(^|{delimiter})"[^"]*({delimiter}[^"]*"({delimiter}|\s*$)|""|\\")'
        quoted = re.compile(rf'{needed}|^"[^"]*"{delimiter}"[^"]*"({delimiter}|\s*$)')
        return any(map(quoted.search, self._lines))

    @cached_property
    def _has_stray_quotes(self) -> bool:
        """A lone quotation mark in the middle of a cell, which no writer that quotes would leave."""
        edge = re.escape(self._delimiter)
        stray = re.compile(rf'[^"\\{edge} ] *"[^"\r\n{edge}]')
        return any(map(stray.search, self._lines))


def _shape(cell: str) -> str:
    """The same for the ids `a7` and `a123`, for two hashes and for two URLs. A label has a shape of its own."""
    cell = cell.strip('" ')
    if cell.startswith(("http://", "https://")):
        return "http://"
    return "0" * len(cell) if _HASH.fullmatch(cell) else _DIGITS.sub("0", cell)


def _most(answers: Sequence[bool]) -> bool:
    return 2 * sum(answers) >= len(answers)
