"""Gives each row of a CSV file or a sheet the header above it. Files that were joined have several."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cltc_spark.errors import UserError
from cltc_spark.readers.columns import locate_columns
from cltc_spark.readers.csv_rows import Row
from cltc_spark.readers.header_rows import Header, filled_cells
from cltc_spark.readers.later_headers import LaterHeaders, as_names
from cltc_spark.readers.records import Reject, Schema, Skip
from cltc_spark.readers.streams import Damaged

ABOVE_HEADER = "row above the header"
UNFIT_HEADER = "below a header without the needed columns"
RUNS_INTO_HEADER = "row runs into the next header"
TITLE = Skip("title or note above the header")
LATER_HEADER = Skip("repeated header")


class Section(NamedTuple):
    """What a header says of the rows below it."""

    width: int
    columns: dict[str, int] | None  # each field's position, unless a needed one is missing or there twice


# A row's cells and their section, or what becomes of a row that is no document.
Entry = tuple[list[str], Section] | Reject | Skip


def above_header(rows: list[tuple[int, Row]], header: Header, schema: Schema) -> Iterator[tuple[int, Entry]]:
    """Titles are skipped. A row that is as full as the header, with no blank line below it, may be a document."""
    last_blank = max((number for number, row in rows if isinstance(row, list) and not filled_cells(row)), default=0)
    for number, row in rows:
        if isinstance(row, str):
            yield number, Reject(number, row)
        elif filled := filled_cells(row):
            is_full = filled >= max(header.filled, 2) and not row[0].startswith("#")
            may_be_document = is_full and number > last_blank and "content" in schema.needs
            yield number, Reject(number, ABOVE_HEADER) if may_be_document else TITLE


class Sections:
    """Follows a table from header to header. `names` is the first one, which must have the needed columns."""

    def __init__(self, file: str, names: list[str], schema: Schema) -> None:
        self._file, self._schema = file, schema
        self._section = Section(len(names), locate_columns(file, names, schema))
        self._headers = LaterHeaders(names, schema)

    def entries(self, rows: Iterable[tuple[int, Row]]) -> Iterator[tuple[int, Entry]]:
        """`rows` are those below the first header. Blank ones have no entry."""
        held: tuple[int, list[str]] | None = None  # a possible header, which waits for the next row
        try:
            for number, row in rows:
                if not (row and row[0].strip()) and not filled_cells(row):
                    continue
                if held:
                    yield self._settled(*held, below=row)
                    held = None
                if isinstance(row, str):
                    yield number, Reject(number, row)
                elif len(row) == self._section.width and not self._headers.has_known_name(row):
                    yield number, (row, self._section)
                elif entry := self._as_header(number, row):
                    yield number, entry
                elif self._headers.has_known_name(row):
                    held = number, row
                else:
                    yield number, (row, self._section)
        except Damaged:
            if held:
                yield self._settled(*held, below=[])
            raise
        if held:
            yield self._settled(*held, below=[])

    def _as_header(self, number: int, row: list[str]) -> Reject | Skip | None:
        """Starts a section if the row is surely a header, or ends in one."""
        if self._headers.is_certain(row):
            return self._start_section(row)
        if len(row) == 1 and (names := self._header_in_one_cell(row[0])):
            return self._start_section(names)
        if len(row) > self._section.width and (names := self._headers.at_end_of(row)):
            self._start_section(names)
            return Reject(number, RUNS_INTO_HEADER)
        return None

    def _settled(self, number: int, row: list[str], below: Row) -> tuple[int, Entry]:
        if isinstance(below, list) and self._headers.is_confirmed(row, below):
            return number, self._start_section(row)
        return number, (row, self._section)

    def _header_in_one_cell(self, cell: str) -> list[str] | None:
        """Only delimited text has such a header."""
        return None

    def _start_section(self, row: list[str]) -> Skip:
        names = as_names(row)
        try:
            columns = locate_columns(self._file, names, self._schema)
        except UserError:  # rows have been given out already, so the job goes on
            columns = None
        self._section = Section(len(names), columns)
        self._headers = LaterHeaders(names, self._schema)
        return LATER_HEADER
