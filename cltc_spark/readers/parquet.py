"""Parquet, split by row range. Only the columns that hold fields, or are kept, are read."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from cltc_spark.readers.columns import KEPT, cell_text, locate_columns, to_record
from cltc_spark.readers.records import Item, Reject, Schema, Source
from cltc_spark.readers.streams import Damaged
from cltc_spark.readers.watched import WatchedFile, random_access

_DAMAGED = "truncated or corrupt Parquet"
_BATCH_BYTES = 4 << 20
_MAX_BATCH_ROWS = 512


def check(source: Source, schema: Schema) -> None:
    with suppress(Damaged), random_access(source) as file:
        _open(file, source, schema)


def read(source: Source, schema: Schema) -> Iterator[Item]:
    try:
        with random_access(source) as file:
            table, columns = _open(file, source, schema)
            start, end = (
                table.metadata.num_rows * split // source.splits for split in (source.split, source.split + 1)
            )
            group_start = 0
            for group in range(table.num_row_groups):
                group_end = group_start + table.metadata.row_group(group).num_rows
                if wanted := range(max(start, group_start), min(end, group_end)):
                    yield from _read_group(file, table, group, group_start, wanted, columns, schema)
                group_start = group_end
    except Damaged as damage:
        if source.split == 0:
            yield Reject(1, str(damage), damaged=True)


def _open(file: WatchedFile, source: Source, schema: Schema) -> tuple[pq.ParquetFile, dict[str, str]]:
    with file.parsing(_DAMAGED):
        table = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        names = table.schema_arrow.names
    return table, {field: names[at] for field, at in locate_columns(source.name, names, schema).items()}


def _read_group(
    file: WatchedFile,
    table: pq.ParquetFile,
    group: int,
    first_row: int,
    wanted: range,
    columns: dict[str, str],
    schema: Schema,
) -> Iterator[Item]:
    about = table.metadata.row_group(group)
    batch_rows = max(1, min(_MAX_BATCH_ROWS, _BATCH_BYTES * about.num_rows // max(about.total_byte_size, 1)))
    positions = {field: at for at, field in enumerate(columns)}
    instants = {column.path for column in table.schema if column.physical_type == "INT96"}  # Spark's, which are UTC
    row = first_row
    try:
        with file.parsing(_DAMAGED):
            for batch in table.iter_batches(batch_rows, [group], sorted(set(columns.values())), use_threads=False):
                skipped = max(wanted.start - row, 0)
                own = batch.slice(skipped, wanted.stop - row - skipped)
                values = (
                    _kept_values(own[name], name in instants) if field.startswith(KEPT) else _values(own[name])
                    for field, name in columns.items()
                )
                rows = zip(*values, strict=True)
                for number, cells in enumerate(rows, row + skipped + 1):
                    yield to_record(number, cells, positions, schema)
                row += batch.num_rows
                if row >= wanted.stop:
                    return
    except Damaged as damage:
        if row in wanted:  # later splits of this row group stumble at the same row
            yield Reject(row + 1, str(damage), damaged=True)


def _values(column: pa.Array) -> list[Any]:
    if pa.types.is_temporal(column.type):
        column = column.cast(pa.string())  # Python has no type for nanoseconds
    try:
        return list(column.to_pylist())
    except UnicodeDecodeError:  # some writers do not validate their strings
        return list(column.cast(pa.large_binary()).to_pylist())


def _kept_values(column: pa.Array, is_utc: bool) -> list[Any]:
    """Text as `str`, and anything else as Arrow scalars, which know their type."""
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if isinstance(column, pa.ExtensionArray):
        column = column.storage
    if column.type in (pa.string(), pa.large_string(), pa.string_view()):
        return [None if value is None else cell_text(value) for value in _values(column)]
    if pa.types.is_timestamp(column.type) and column.type.unit == "ns":  # which Spark cannot read
        column = column.cast(pa.timestamp("us", "UTC" if is_utc else column.type.tz), safe=False)
    return list(column)
