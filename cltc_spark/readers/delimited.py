"""CSV and TSV. The delimiter is the one that gives the best header, whatever the file is called."""

import functools
import itertools
from collections.abc import Iterator
from contextlib import suppress

from cltc_spark.readers.backslashes import has_backslash_escapes
from cltc_spark.readers.columns import to_record
from cltc_spark.readers.compression import chunks
from cltc_spark.readers.csv_rows import Dialect, Row, RowReader, rows
from cltc_spark.readers.decoded import as_utf8
from cltc_spark.readers.header_rows import HEADER_SEARCH_ROWS, Header, closeness, filled_cells, find_header
from cltc_spark.readers.records import Item, Reject, Schema, Skip, Source
from cltc_spark.readers.sections import UNFIT_HEADER, Entry, Sections, above_header
from cltc_spark.readers.streams import CHUNK_BYTES, Damaged, peek
from cltc_spark.readers.stripes import striped

_DELIMITERS = ",\t;|"
_NO_DELIMITER = "\x1f"  # a single column of texts is seldom quoted, as there seems to be no need


def read(source: Source, schema: Schema) -> Iterator[Item]:
    def convert(number: int, entry: Entry) -> Item:
        if isinstance(entry, (Reject, Skip)):
            return entry
        row, (width, columns) = entry
        if columns is None:
            return Reject(number, UNFIT_HEADER)
        if len(row) != width:
            if filled_cells(row[width:]):
                return Reject(number, "more cells than the header")
            row = row + [""] * (width - len(row))
        return to_record(number, row, columns, schema, is_typed=False)

    return striped(source, _entries(source, schema), convert)


def _entries(source: Source, schema: Schema) -> Iterator[tuple[int, Entry]]:
    head, utf8 = peek(as_utf8(chunks(source)), CHUNK_BYTES)
    if not head.strip() and not any(piece.strip() for piece in utf8):
        return
    delimiter, header = max(((each, _header(head, each, schema)) for each in _DELIMITERS), key=_rank)
    has_escapes = functools.cache(lambda: has_backslash_escapes(as_utf8(chunks(source)), delimiter))
    reader = RowReader(utf8, Dialect(delimiter), has_escapes)
    sections = _CsvSections(source.name, header.names, schema, reader, delimiter)
    numbered = enumerate(reader, 1)
    *above, _ = itertools.islice(numbered, header.position + 1)
    sections.set_dialect()  # only now, as titles have no width to keep to
    yield from above_header(above, header, schema)
    yield from sections.entries(numbered)


def _header(head: bytes, delimiter: str, schema: Schema) -> Header:
    first: list[Row] = []
    with suppress(Damaged):  # the head may end anywhere
        first.extend(itertools.islice(rows(iter([head]), Dialect(delimiter)), HEADER_SEARCH_ROWS))
    return find_header([[] if isinstance(row, str) else row for row in first], schema)


def _rank(found: tuple[str, Header]) -> tuple[int, ...]:
    """Of usable headers, the earliest with several cells wins, as a later one may belong to a joined file."""
    _, header = found
    if header.is_usable:
        return 1, header.filled > 1, -header.position, header.fields, header.filled
    return 0, *closeness(header), header.filled


class _CsvSections(Sections):
    """A later header also changes how the lines below it are split."""

    def __init__(self, file: str, names: list[str], schema: Schema, reader: RowReader, delimiter: str) -> None:
        super().__init__(file, names, schema)
        self._reader, self._delimiter = reader, delimiter

    def set_dialect(self) -> None:
        width = self._section.width
        self._reader.use(Dialect(self._delimiter if width > 1 else _NO_DELIMITER, width, self._headers.is_certain))

    def _header_in_one_cell(self, cell: str) -> list[str] | None:
        """The header of a file with another delimiter, or with several columns where there was one."""
        if not self._headers.has_known_name([cell]):
            return None
        for delimiter in _DELIMITERS:
            names = cell.split(delimiter)
            is_header = self._headers.is_certain(names) or (self._headers.is_possible(names) and " " not in cell)
            if len(names) > 1 and is_header:
                self._delimiter = delimiter
                return names
        return None

    def _start_section(self, row: list[str]) -> Skip:
        skip = super()._start_section(row)
        self.set_dialect()
        return skip
