"""Cells through a stored block, to the type that they have in common."""

from datetime import UTC, date, datetime
from decimal import Decimal

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cltc_spark.ingest.blocks import Block
from cltc_spark.ingest.column_types import ColumnType, result_type
from cltc_spark.ingest.kept_columns import typed_column
from cltc_spark.ingest.segmenting import segment
from cltc_spark.readers.records import Record, Untyped
from cltc_spark.text.settings import TextSettings

NOON = datetime(2024, 3, 5, 12)


def carried(cells):
    items = [(0, Record(1, text="word", lang="en", kept={"a": cell})) for cell in cells]
    [block] = segment(items, TextSettings(), kept_columns=["a"])
    common = result_type(ColumnType.of(cell).encoded() for cell in cells)
    return typed_column(Block.from_bytes(block.to_bytes()), "a", common)


@pytest.mark.parametrize(
    ("texts", "kind", "values"),
    [
        (["12", "", "-3"], "int64", [12, None, -3]),
        (["1234567890123456789"], "int64", [1234567890123456789]),
        (["12", "1.50", "1e-05"], "double", [12, 1.5, 1e-5]),
        (["TRUE", "false"], "bool", [True, False]),
        (["2024-03-05"], "date32[day]", [date(2024, 3, 5)]),
        (["2024-03-05", "2024-03-05 12:00"], "timestamp[us]", [datetime(2024, 3, 5), NOON]),
        (
            ["2024-03-05T20:00:00+08:00", "2024-03-05 12:00:00+00"],
            "timestamp[us, tz=UTC]",
            [NOON.replace(tzinfo=UTC)] * 2,
        ),
        ([""], "string", [None]),
    ],
)
def test_untyped_cells_get_the_type_that_all_of_them_spell(texts, kind, values):
    found = carried(list(map(Untyped, texts)))
    assert (str(found.type), found.to_pylist()) == (kind, values)


@pytest.mark.parametrize("odd", ["007", "+86123", "1,200", "12345678901234567890", "1e5", "n/a", "true", "2024-02-30"])
def test_one_cell_that_is_no_plain_number_leaves_all_as_they_are_spelled(odd):
    assert carried(list(map(Untyped, ["1.50", odd]))).to_pylist() == ["1.50", odd]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["12", "", None], ["12", "", None]),
        ([1, 2.5, float("nan")], [1, 2.5, None]),
        ([1, "one", ["x"], 2**70], ["1", "one", '["x"]', str(2**70)]),
        ([["a", "b"], [], None], [["a", "b"], [], None]),
        ([{"a": 1}, {"b": "x"}], [{"a": 1, "b": None}, {"a": None, "b": "x"}]),
        ([{}, [1, "a"]], ["{}", '[1, "a"]']),
        ([{"a": 2**60 + 1}, {"a": 0.5}], [{"a": 2.0**60}, {"a": 0.5}]),
        ([pa.scalar(1, pa.int16()), pa.scalar(2**40), Untyped("3")], [1, 2**40, 3]),
        ([pa.scalar(Decimal("1.25")), pa.scalar(Decimal("300"))], [Decimal("1.25"), 300]),
        ([pa.scalar(Decimal("1.25")), 0.5], ["1.25", "0.5"]),
        (
            [pa.scalar(NOON, pa.timestamp("ms")), Untyped("2024-03-05 12:00:00.5")],
            [NOON, NOON.replace(microsecond=500000)],
        ),
        ([pa.scalar(NOON), "soon"], ["2024-03-05 12:00:00.000000", "soon"]),
        ([pa.scalar(2**60 + 1), Untyped("5.0")], [str(2**60 + 1), "5.0"]),
        ([pa.scalar(True), pa.scalar(None, pa.float64())], [True, None]),
        ([{"ETag": 1}, {"etag": 2}], ['{"ETag": 1}', '{"etag": 2}']),
        ([pa.scalar(NOON.time())], ["12:00:00.000000"]),
        ([pa.scalar([2**60]), [0.5]], [[2.0**60], [0.5]]),
        ([pa.scalar({"b": 1}), {"a": "x", "b": 0.5}], [{"a": None, "b": 1}, {"a": "x", "b": 0.5}]),
        ([pa.scalar(b"\xff"), pa.scalar(7)], ["ff", "7"]),
        ([pa.scalar([1], pa.list_(pa.int8())), [2.5]], [[1], [2.5]]),
    ],
)
def test_typed_cells_keep_their_type_or_widen(cells, values):
    assert carried(cells).to_pylist() == values


PLAIN = (
    st.none() | st.booleans() | st.integers(-(2**65), 2**65) | st.floats(allow_nan=False) | st.text("a1 ", max_size=3)
)
JSON = st.recursive(PLAIN, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from("ab"), inner))
SPELLED = st.sampled_from(["1", "0.5", "true", "2024-03-05", "2024-03-05T01:02", "2024-03-05T01:02Z"]).map(Untyped)
SCALARS = st.sampled_from([7, 0.5, NOON, NOON.date(), NOON.time(), NOON.replace(tzinfo=UTC), Decimal("1.5"), b"a", [1]])


@given(st.lists(JSON | SPELLED | SCALARS.map(pa.scalar), min_size=1, max_size=3))
def test_no_mix_of_cells_loses_one(cells):
    is_empty = [cell is None or cell in (float("inf"), float("-inf")) for cell in cells]
    assert carried(cells).is_null().to_pylist() == is_empty
