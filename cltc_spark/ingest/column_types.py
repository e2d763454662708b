"""The type of a kept column: the narrowest that holds all of its cells without loss, and otherwise text."""

import base64
import functools
import math
import re
from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any, NamedTuple

import pyarrow as pa

from cltc_spark.readers.records import Untyped

# Without a leading zero or plus sign, which mark a code or a telephone number.
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,18}")
_DECIMAL = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]{1,20}([eE][+-][0-9]{1,2})?|[eE][+-][0-9]{1,2})")
_ISO_DATE = re.compile(
    r"\d{4}-\d\d-\d\d(?P<time>[T ]\d\d:\d\d(:\d\d(\.\d{1,6})?)?(?P<zone>Z|[+-]\d\d(:?\d\d)?)?)?", re.ASCII
)
# Types of one family widen to a common type. Unsigned 64-bit numbers are left out, as no signed type holds them.
_FAMILIES: tuple[Callable[[pa.DataType], bool], ...] = (
    lambda one: (pa.types.is_integer(one) or pa.types.is_floating(one)) and one != pa.uint64(),
    pa.types.is_decimal,
    pa.types.is_timestamp,
    pa.types.is_nested,
)
_EXACT_IN_DOUBLE = 2**53
_MOST_DECIMAL_DIGITS = 38  # in Spark
_DEEPEST = 16  # levels of lists and objects; Arrow and Parquet refuse very deep types
_LONGEST_TYPE = 4000  # characters; JSON objects whose keys keep changing would make a type without bound


class ColumnType(NamedTuple):
    """What some of a column's cells show about its type."""

    of_values: pa.DataType = pa.null()
    of_nulls: pa.DataType = pa.null()  # as Parquet declares it, which counts only if no cell has a value
    has_long_integers: bool = False  # that a double would round

    @classmethod
    def of(cls, cell: Any) -> "ColumnType":
        if isinstance(cell, pa.Scalar) and not cell.is_valid:
            return cls(of_nulls=cell.type)
        found = _cell_type(cell)
        return cls(found, has_long_integers=pa.types.is_integer(found) and abs(int(str(cell))) > _EXACT_IN_DOUBLE)

    def merged(self, other: "ColumnType") -> "ColumnType":
        return ColumnType(
            _common_type(self.of_values, other.of_values),
            _common_type(self.of_nulls, other.of_nulls),
            self.has_long_integers or other.has_long_integers,
        )

    def encoded(self) -> str:
        """As text, for a manifest."""
        schema = pa.schema([("", self.of_values), ("", self.of_nulls)], {"long": "1" * self.has_long_integers})
        return base64.b64encode(schema.serialize()).decode()

    @classmethod
    def decoded(cls, text: str) -> "ColumnType":
        schema = pa.ipc.read_schema(pa.py_buffer(base64.b64decode(text)))
        return cls(schema.field(0).type, schema.field(1).type, bool(schema.metadata[b"long"]))


def result_type(encoded: Iterable[str]) -> pa.DataType:
    """The type in the result tables, from that in each file split."""
    column = functools.reduce(ColumnType.merged, map(ColumnType.decoded, sorted(set(encoded))), ColumnType())
    common = column.of_nulls if column.of_values == pa.null() else column.of_values
    would_round = column.has_long_integers and pa.types.is_floating(common)
    return pa.string() if would_round or common == pa.null() or not _spark_reads(common) else common


def _spark_reads(column: pa.DataType) -> bool:
    members = [column.field(place) for place in range(column.num_fields)]
    if pa.types.is_struct(column) and not 0 < len({member.name.lower() for member in members}) == len(members):
        return False
    if pa.types.is_decimal(column):
        return bool(column.precision <= _MOST_DECIMAL_DIGITS)
    return not pa.types.is_time(column) and all(_spark_reads(member.type) for member in members)


def _common_type(first: pa.DataType, second: pa.DataType) -> pa.DataType:
    if first == second or second == pa.null():
        return first
    if first == pa.null():
        return second
    times = [one for one in (first, second) if pa.types.is_timestamp(one)]
    if len(times) == 2 and all(one.tz for one in times):  # only the instants count
        return pa.timestamp("us", "UTC")
    if len(times) == 1 and not times[0].tz and pa.date32() in (first, second):
        return times[0]
    if not any(is_family(first) and is_family(second) for is_family in _FAMILIES):
        return pa.string()
    try:
        common = _widened(first, second)
    except pa.ArrowException:
        return pa.string()
    return common if len(str(common)) <= _LONGEST_TYPE else pa.string()


def _widened(first: pa.DataType, second: pa.DataType) -> pa.DataType:
    schemas = [pa.schema([("", one)]) for one in (first, second)]
    return pa.unify_schemas(schemas, promote_options="permissive").field(0).type


def _cell_type(cell: Any) -> pa.DataType:
    """Null for an empty cell."""
    if isinstance(cell, pa.Scalar):
        return cell.type
    if isinstance(cell, str):
        return _spelled_type(cell) if isinstance(cell, Untyped) else pa.string()
    if isinstance(cell, float) and not math.isfinite(cell):
        return pa.null()
    try:
        return _json_type(cell, _DEEPEST)
    except (pa.ArrowException, ValueError, OverflowError):  # such as a mixed list, or a number of over 64 bits
        return pa.string()


def _json_type(value: Any, depth: int) -> pa.DataType:
    """Arrow's own inference would take a `false` among numbers for 0."""
    if depth < 0 or (isinstance(value, float) and not math.isfinite(value)):
        raise ValueError("too deep, or not valid JSON")
    if isinstance(value, dict):
        return pa.struct({key: _json_type(member, depth - 1) for key, member in value.items()})
    if isinstance(value, list):
        members = dict.fromkeys(_json_type(member, depth - 1) for member in value)
        return pa.list_(functools.reduce(_widened, members, pa.null()))
    return pa.scalar(value).type


def _spelled_type(text: str) -> pa.DataType:
    if not text.strip():
        return pa.null()
    if _INTEGER.fullmatch(text) and abs(int(text)) < 2**63:
        return pa.int64()
    if _DECIMAL.fullmatch(text):
        return pa.float64()
    if text.lower() in ("true", "false"):
        return pa.bool_()
    if found := _ISO_DATE.fullmatch(text):
        try:
            datetime.fromisoformat(text)
        except ValueError:
            return pa.string()
        return pa.timestamp("us", "UTC" if found["zone"] else None) if found["time"] else pa.date32()
    return pa.string()
