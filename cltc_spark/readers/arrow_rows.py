"""Records from Arrow columns, for any format that Arrow reads."""

import json
from collections.abc import Collection, Iterator, Mapping
from typing import Any

import pyarrow as pa

from cltc_spark.readers.columns import KEPT, cell_text, to_record
from cltc_spark.readers.records import Record, Reject, Schema


def arrow_records(
    rows: pa.RecordBatch, first_number: int, columns: Mapping[str, str], schema: Schema, in_utc: Collection[str] = ()
) -> Iterator[Record | Reject]:
    """`columns` gives each field's column. Those named by `in_utc` hold instants, although their type has no zone."""
    positions = {field: at for at, field in enumerate(columns)}
    values = (
        _kept_values(rows[name], rows.field(name), name in in_utc) if field.startswith(KEPT) else _values(rows[name])
        for field, name in columns.items()
    )
    for number, cells in enumerate(zip(*values, strict=True), first_number):
        yield to_record(number, cells, positions, schema)


def _values(column: pa.Array) -> list[Any]:
    if pa.types.is_temporal(column.type):
        column = column.cast(pa.string())  # Python has no type for nanoseconds
    try:
        return list(column.to_pylist())
    except UnicodeDecodeError:  # some writers do not validate their strings
        return list(column.cast(pa.large_binary()).to_pylist())


def _kept_values(column: pa.Array, field: pa.Field, is_utc: bool) -> list[Any]:
    """Text as `str`, and anything else as Arrow scalars, which know their type."""
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if column.type == pa.uuid():
        return [value and str(value) for value in column.to_pylist()]
    frequency = _period_frequency(field)
    if isinstance(column, pa.ExtensionArray):
        column = column.storage
    if frequency:
        import pandas

        return [None if at is None else str(pandas.Period(ordinal=at, freq=frequency)) for at in column.to_pylist()]
    if column.type in (pa.string(), pa.large_string(), pa.string_view()):
        return [None if value is None else cell_text(value) for value in _values(column)]
    return list(column.cast(pa.timestamp("us", "UTC") if is_utc else _in_microseconds(column.type), safe=False))


def _period_frequency(field: pa.Field) -> str | None:
    """pandas stores a period, such as a month, as its number. Arrow knows the type only once pandas has told it."""
    metadata = field.metadata or {}
    if metadata.get(b"ARROW:extension:name") == b"pandas.period":
        return str(json.loads(metadata[b"ARROW:extension:metadata"])["freq"])
    return getattr(field.type, "freq", None)


def _in_microseconds(column: pa.DataType) -> pa.DataType:
    """Spark cannot read nanoseconds."""
    if pa.types.is_struct(column):
        return pa.struct([member.with_type(_in_microseconds(member.type)) for member in column])
    if pa.types.is_list(column) or pa.types.is_large_list(column):
        return pa.list_(_in_microseconds(column.value_type))
    return pa.timestamp("us", column.tz) if pa.types.is_timestamp(column) and column.unit == "ns" else column
