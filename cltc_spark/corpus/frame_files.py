"""The DataFrames that `run` is given, as files that last for the job. Every option then reads them as it does a file.

Only the columns that a job can use are copied. The others are left empty, so that a message can still name them.
"""

import contextlib
import io
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import xxhash
from pyspark.sql import DataFrame, functions
from pyspark.sql.types import DecimalType, IntegralType

from cltc_spark.corpus.frame_rows import text_of
from cltc_spark.corpus.frames import text_ids, with_plain_names
from cltc_spark.errors import UserError
from cltc_spark.readers.columns import locate_columns, match_columns
from cltc_spark.readers.records import Schema
from cltc_spark.settings import GivenFrame
from cltc_spark.storage import Storage, is_local

_ROWS_IN_GROUP = 2000  # tasks split a file by rows, and each decodes its row group from the start


def write_documents(given: GivenFrame, schema: Schema, storage: Storage, path: str, *, by_index: bool) -> None:
    """Where the executors can read them. With `by_index`, a pandas frame without ids takes those of its index."""
    if isinstance(given.frame, pd.DataFrame):
        _write_pandas(given, given.frame, schema, storage, path, by_index)
    else:
        _write_spark(given, schema, storage, path)


def write_labels(given: GivenFrame, schema: Schema, path: str, *, by_index: bool) -> None:
    """A table of ids and labels, on the driver's disk. The driver holds such labels anyway, but never their texts."""
    frame, names = given.frame, _names(given.frame)
    wanted = _places(given, names, schema)
    used = {place for field, places in wanted.items() if field not in ("text", "html", "title") for place in places}
    if not isinstance(frame, pd.DataFrame):
        columns = (f"_{place}" if place in used else functions.lit(None) for place in range(len(names)))
        frame = _collected(with_plain_names(frame).select(*columns), names)
    _write_pandas(given, frame, schema, Storage(), path, by_index)


def write_small_table(given: GivenFrame, path: str) -> None:
    """A whole table as CSV, on the driver's disk. A list in a cell has an item on each line."""
    frame = given.frame if isinstance(given.frame, pd.DataFrame) else _collected(given.frame, given.frame.columns)
    frame = _with_named_index(frame)
    has_header = not isinstance(frame.columns, pd.RangeIndex)
    Storage().write_bytes(path, frame.astype(object).map(text_of).to_csv(index=False, header=has_header).encode())
    _record_file(given, Storage(), path)


def lacks_ids(given: GivenFrame, schema: Schema) -> bool:
    """Whether it is a pandas frame whose ids, if any, are its index."""
    return isinstance(given.frame, pd.DataFrame) and "id" not in _places(given, _names(given.frame), schema)


def common_id_field(inputs: Sequence[str]) -> pa.Field | None:
    """If all the inputs are frames whose ids are whole numbers of one type. A file's ids are text."""
    found = [given.id_field for given in inputs if isinstance(given, GivenFrame) and given.id_field]
    if len(found) < len(inputs) or len({field.type for field in found}) > 1:
        return None
    return found[0].with_nullable(any(field.nullable for field in found))


def _write_pandas(
    given: GivenFrame, frame: pd.DataFrame, schema: Schema, storage: Storage, path: str, by_index: bool
) -> None:
    index, frame = frame.index, _with_named_index(frame)
    names = list(map(str, frame.columns))
    places = _places(given, names, schema)
    columns = {name: pa.nulls(len(frame), pa.string()) for name in names}
    for place in {place for found in places.values() for place in found}:
        columns[names[place]] = _arrow_column(frame.iloc[:, place])
    id_name = names[places["id"][0]] if "id" in places else "id"
    if "id" not in places and by_index:
        if index.nlevels > 1 or not index.is_unique:
            raise UserError(
                f"{given} has no `id` column, and its index {'has several levels' if index.nlevels > 1 else 'repeats'}"
                ": call reset_index(), or name the ids with id_column"
            )
        columns["id"] = _arrow_column(index.to_series())
    if id_name in columns:
        given.id_field = _id_field(columns[id_name])
    data = io.BytesIO()
    pq.write_table(pa.table(columns), data, _ROWS_IN_GROUP)
    storage.write_bytes(path, data.getvalue())
    # Its version is its content, so that the next run reuses the blocks of a frame that has not changed.
    _record_file(given, storage, path, xxhash.xxh3_128_hexdigest(data.getbuffer()))


def _write_spark(given: GivenFrame, schema: Schema, storage: Storage, folder: str) -> None:
    """The executors write it, so no row reaches the driver."""
    names, frame = given.frame.columns, with_plain_names(given.frame)
    places = _places(given, names, schema)
    columns = {name.lower(): functions.lit(None).cast("string").alias(name) for name in names}  # Spark ignores case
    for place in {place for found in places.values() for place in found}:
        columns[names[place].lower()] = frame[f"_{place}"].alias(names[place])
    id_place = places["id"][0] if "id" in places else None
    id_name = "id" if id_place is None else names[id_place]
    columns[id_name.lower()] = text_ids(frame, id_place, given).alias(id_name)
    if id_place is not None:
        own = frame.schema[id_place]
        if isinstance(own.dataType, IntegralType):
            given.id_field = pa.field("id", pa.int64(), own.nullable)
        elif isinstance(own.dataType, DecimalType) and own.dataType.scale == 0:
            given.id_field = pa.field("id", pa.decimal128(own.dataType.precision), own.nullable)
    frame.select(*columns.values()).write.parquet(f"file:{folder}" if is_local(folder) else folder)
    given.files = sorted(entry for entry in storage.of(folder).children(folder) if entry.name.endswith(".parquet"))


def _record_file(given: GivenFrame, storage: Storage, path: str, version: str = "") -> None:
    entry = storage.of(path).stat(path)
    assert entry is not None
    given.files = [entry._replace(version=version)]


def _places(given: GivenFrame, names: Sequence[str], schema: Schema) -> dict[str, list[int]]:
    """As in a file, a column option applies if the frame has that column. Two columns for one field are refused."""
    matches = match_columns(names, schema)
    fitting = replace(schema, columns={field: name for field, name in schema.columns.items() if field in matches})
    locate_columns(given, names, replace(fitting, needs=()))
    return match_columns(names, fitting)


def _names(frame: pd.DataFrame | DataFrame) -> list[str]:
    return list(map(str, (_with_named_index(frame[:0]) if isinstance(frame, pd.DataFrame) else frame).columns))


def _with_named_index(frame: pd.DataFrame) -> pd.DataFrame:
    """A level of the index that has a name serves as a column, as it does in pandas's own `merge`."""
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    return frame.reset_index(levels) if levels else frame


def _collected(frame: DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """`toPandas` would round long integers in a column that has a null."""
    return pd.DataFrame(list(map(tuple, frame.collect())), columns=names, dtype=object)


def _arrow_column(column: pd.Series) -> pa.Array | pa.ChunkedArray:
    """In its own type, or as text if its cells have none in common that Parquet holds. An interval is text too."""
    if isinstance(column.dtype, pd.CategoricalDtype | pd.IntervalDtype):
        column = column.astype(object)
    with contextlib.suppress(pa.ArrowException, OverflowError, UnicodeEncodeError):
        values = pa.array(column, from_pandas=True)
        pq.write_table(pa.table({"": values[:0]}), io.BytesIO())
        return values
    return pa.array(map(text_of, column), pa.string())


def _id_field(ids: pa.Array | pa.ChunkedArray) -> pa.Field | None:
    """How whole numbers go to the results. pandas makes floats of those in a column that has a gap."""
    kind = ids.type
    if kind == pa.uint64() or (pa.types.is_decimal(kind) and kind.scale == 0):
        return pa.field("id", kind, ids.null_count > 0)
    if pa.types.is_floating(kind):
        try:
            ids.cast(pa.int64())
        except pa.ArrowInvalid:
            return None
    elif not pa.types.is_integer(kind):
        return None
    return pa.field("id", pa.int64(), ids.null_count > 0)
