"""CSV and TSV. The delimiter is the one that gives the best header, whatever the file is called."""

import itertools
from collections.abc import Iterator
from contextlib import suppress

from cltc_spark.readers.columns import locate_columns, to_record
from cltc_spark.readers.compression import chunks
from cltc_spark.readers.csv_rows import BROKEN_QUOTES, Dialect, Row, rows
from cltc_spark.readers.decoded import as_utf8
from cltc_spark.readers.header_rows import HEADER_SEARCH_ROWS, Header, find_header
from cltc_spark.readers.records import Item, Reject, Schema, Source
from cltc_spark.readers.streams import CHUNK_BYTES, Damaged, peek
from cltc_spark.readers.stripes import striped

_DELIMITERS = ",\t;|"
_NO_DELIMITER = "\x1f"


def check(source: Source, schema: Schema) -> None:
    _open(source, schema)


def read(source: Source, schema: Schema) -> Iterator[Item]:
    numbered, names, columns = _open(source, schema)

    def convert(number: int, row: Row) -> Item | None:
        if isinstance(row, str):
            return Reject(number, row)
        if row == names or not any(cell and not cell.isspace() for cell in row):  # joined files repeat the header
            return None
        if any(cell.strip() for cell in row[len(names) :]):
            return Reject(number, "more cells than the header")
        return to_record(number, row + [""] * (len(names) - len(row)), columns, schema, is_typed=False)

    return striped(source, numbered, convert)


def _open(source: Source, schema: Schema) -> tuple[Iterator[tuple[int, Row]], list[str], dict[str, int]]:
    """The numbered rows below the header, the header, and each field's position in it."""
    head, utf8 = peek(as_utf8(chunks(source)), CHUNK_BYTES)
    if not head.strip():
        return enumerate(rows(utf8, Dialect(",")), 1), [], {}
    header, delimiter = max(
        ((_header(head, delimiter, schema), delimiter) for delimiter in _DELIMITERS), key=lambda found: found[0].fit
    )
    columns = locate_columns(source.name, header.names, schema)
    # A single column of texts is seldom quoted, as there seems to be no need.
    dialect = Dialect(delimiter if len(header.names) > 1 else _NO_DELIMITER, len(header.names))
    if _escapes_with_backslash(head, dialect):
        dialect = dialect._replace(escape="\\")
    return itertools.islice(enumerate(rows(utf8, dialect), 1), header.position + 1, None), header.names, columns


def _header(head: bytes, delimiter: str, schema: Schema) -> Header:
    first = itertools.islice(_head_rows(head, Dialect(delimiter)), HEADER_SEARCH_ROWS)
    return find_header([[] if isinstance(row, str) else row for row in first], schema)


def _escapes_with_backslash(head: bytes, dialect: Dialect) -> bool:
    """Spark writes a backslash before a quotation mark, where the standard doubles it."""
    if b'\\"' not in head:
        return False
    standard, escaped = (list(_head_rows(head, Dialect(dialect.delimiter, 0, escape))) for escape in (None, "\\"))

    def full(parsed: list[Row]) -> int:
        return sum(isinstance(row, list) and len(row) == dialect.width for row in parsed)

    return BROKEN_QUOTES in standard and full(escaped) > full(standard)


def _head_rows(head: bytes, dialect: Dialect) -> Iterator[Row]:
    with suppress(Damaged):  # the head may end anywhere
        yield from rows(iter([head]), dialect)
