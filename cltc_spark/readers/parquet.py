"""Parquet, split by row range. Only the columns that hold fields, or are kept, are read."""

from collections.abc import Iterator

import pyarrow.parquet as pq

from cltc_spark.readers.arrow_rows import arrow_records
from cltc_spark.readers.columns import locate_columns
from cltc_spark.readers.records import Item, Reject, Schema, Source
from cltc_spark.readers.streams import Damaged
from cltc_spark.readers.watched import WatchedFile, random_access

_DAMAGED = "truncated or corrupt Parquet"
_BATCH_BYTES = 4 << 20
_MAX_BATCH_ROWS = 512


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
        # In nanoseconds, Spark's timestamps would wrap round after the year 2262.
        table = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False, coerce_int96_timestamp_unit="us")
        names = table.schema_arrow.names
        sizes = [table.metadata.row_group(group).num_rows for group in range(table.num_row_groups)]
    if sum(sizes) != table.metadata.num_rows:  # splits would miss rows
        raise Damaged(_DAMAGED)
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
    instants = {column.path for column in table.schema if column.physical_type == "INT96"}  # Spark's, which are UTC
    row = first_row
    try:
        with file.parsing(_DAMAGED):
            for batch in table.iter_batches(batch_rows, [group], sorted(set(columns.values())), use_threads=False):
                skipped = max(wanted.start - row, 0)
                own = batch.slice(skipped, wanted.stop - row - skipped)
                yield from arrow_records(own, row + skipped + 1, columns, schema, instants)
                row += batch.num_rows
                if row >= wanted.stop:
                    return
        raise Damaged(_DAMAGED)  # the row group has fewer rows than the footer says
    except Damaged as damage:
        if row in wanted:  # later splits of this row group stumble at the same row
            yield Reject(row + 1, str(damage), damaged=True)
