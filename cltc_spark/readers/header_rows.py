"""Finds a table's first header, which may follow titles and notes."""

from collections.abc import Sequence
from typing import NamedTuple

from cltc_spark.readers.columns import match_columns, missing_field
from cltc_spark.readers.records import FIELDS, Schema

HEADER_SEARCH_ROWS = 50
_LONGEST_NOTE = 64  # characters, in a line such as `Exported,today`


class Header(NamedTuple):
    names: list[str]
    position: int
    fields: int  # how many it names
    is_usable: bool  # it has the needed columns

    @property
    def filled(self) -> int:
        return filled_cells(self.names)


def filled_cells(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def find_header(rows: Sequence[list[str]], schema: Schema) -> Header:
    """The first row with the needed columns or, for the error message, the row that comes closest."""
    candidates = [_as_header(rows, position, schema) for position in range(len(rows))]
    usable = [header for header in candidates if header.is_usable]
    for header, following in zip(usable, [*usable[1:], None], strict=False):
        if not (following and _is_title(header, rows[header.position : following.position])):
            return header
    return max(candidates, key=closeness, default=Header([], 0, 0, False))


def closeness(header: Header) -> tuple[int, int]:
    """Ranks rows that lack a needed column: by the fields named, and then by having several cells."""
    return header.fields, min(header.filled, 2)


def _as_header(rows: Sequence[list[str]], position: int, schema: Schema) -> Header:
    names = rows[position]
    matches = match_columns(names, schema)
    fields = sum(field in FIELDS for field in matches)
    if fields == 1 and max(map(filled_cells, rows[:position]), default=0) >= max(filled_cells(names), 2):
        return Header(names, position, 0, False)  # a value that happens to read "text" or "html"
    return Header(names, position, fields, fields > 0 and not missing_field(matches, schema))


def _is_title(header: Header, section: Sequence[list[str]]) -> bool:
    """A title may read "Text". Unlike the header of one column, it has nothing below it, or notes and a blank line."""
    below = [row for row in section[1:] if filled_cells(row)]
    are_notes = all(filled_cells(row) > 1 and len("".join(row)) <= _LONGEST_NOTE for row in below)
    return header.filled == 1 and (not below or (are_notes and not filled_cells(section[-1])))
