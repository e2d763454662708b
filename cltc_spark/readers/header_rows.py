"""Finds a table's header among its rows."""

from collections.abc import Sequence
from typing import NamedTuple

from cltc_spark.readers.columns import match_columns
from cltc_spark.readers.records import FIELDS, Schema

HEADER_SEARCH_ROWS = 50


class Header(NamedTuple):
    names: list[str]
    position: int
    fit: tuple[int, int]  # fields named, cells filled


def find_header(rows: Sequence[list[str]], schema: Schema) -> Header:
    """The likeliest header among a table's first rows, which may be titles and notes.

    It is the row that names the most fields or, for the error message, the first with several cells.
    """
    best, widest = Header([], 0, (0, 0)), 0
    for position, row in enumerate(rows):
        filled = sum(bool(cell.strip()) for cell in row)
        named = sum(field in FIELDS for field in match_columns(row, schema))
        if named == 1 and widest > 1 and filled <= widest:
            named = 0  # a value that happens to read "text" or "html"
        if named > best.fit[0] or (named == best.fit[0] and filled > widest and widest < 2):
            best = Header(row, position, (named, filled))
        widest = max(widest, filled)
    return best
