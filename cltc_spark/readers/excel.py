"""xlsx workbooks. Every visible sheet that has the needed columns is read; row numbers run on from sheet to sheet."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from cltc_spark.readers.columns import locate_columns, match_columns, to_record
from cltc_spark.readers.csv_rows import Row
from cltc_spark.readers.header_rows import HEADER_SEARCH_ROWS, Header, closeness, find_header
from cltc_spark.readers.records import Item, Reject, Schema, Skip, Source, Untyped
from cltc_spark.readers.sections import UNFIT_HEADER, Entry, Sections, above_header
from cltc_spark.readers.stripes import striped
from cltc_spark.readers.watched import random_access
from cltc_spark.readers.workbooks import all_sheets

_HIDDEN = Skip("hidden sheet")
_UNFIT = Skip("sheet without the needed columns")


def read(source: Source, schema: Schema) -> Iterator[Item]:
    def convert(number: int, entry: Entry) -> Item:
        if isinstance(entry, (Reject, Skip)):
            return entry
        row, (width, columns) = entry
        if columns is None:
            return Reject(number, UNFIT_HEADER)
        return to_record(number, row + [Untyped()] * (width - len(row)), columns, schema)

    return striped(source, _entries(source, schema), convert)


def _entries(source: Source, schema: Schema) -> Iterator[tuple[int, Entry]]:
    """Sheets that are not read come last, so that a workbook without a table raises before it yields."""
    numbers = itertools.count(1)
    unread: list[Skip] = []
    headers: list[Header] = []
    with random_access(source) as file:
        for is_visible, rows in all_sheets(file):
            if not is_visible:
                unread.append(_HIDDEN)
                continue
            first = list(itertools.islice(rows, HEADER_SEARCH_ROWS))
            header, own = _header_of(first, schema)
            headers.append(header)
            if header.is_usable:
                numbered = ((next(numbers), row) for row in itertools.chain(first, rows))
                yield from _sheet_entries(source.name, numbered, header, own)
            elif header.filled or any(map(any, rows)):
                unread.append(_UNFIT)
    if _UNFIT in unread and not any(header.is_usable for header in headers):
        locate_columns(source.name, max(headers, key=closeness).names, schema)  # raises, and names the columns
    yield from zip(numbers, unread, strict=False)


def _header_of(rows: list[Any], schema: Schema) -> tuple[Header, Schema]:
    """As for whole files, a column option applies to each sheet that has its column."""
    header = find_header(rows, schema)
    found = match_columns(header.names, schema)
    own = replace(schema, columns={field: name for field, name in schema.columns.items() if field in found})
    fitted = header if own == schema else find_header(rows, own)
    return (fitted, own) if fitted.is_usable else (header, schema)


def _sheet_entries(
    file: str, rows: Iterator[tuple[int, Row]], header: Header, schema: Schema
) -> Iterator[tuple[int, Entry]]:
    sections = Sections(file, header.names, schema)
    *above, _ = itertools.islice(rows, header.position + 1)
    yield from above_header(above, header, schema)
    yield from sections.entries(rows)
