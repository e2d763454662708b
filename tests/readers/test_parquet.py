import io
from contextlib import suppress

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from readers.small_files import CHINESE, damage, parquet_file, read, texts

from cltc_spark.errors import UserError
from cltc_spark.readers.records import Record


def test_typed_columns():
    columns = {
        "ID": [7.0, float("nan")],
        "text": pa.array([CHINESE, None], pa.large_string()),
        "html": [None, f"<p>{CHINESE}".encode("gbk")],
        "label": pa.array(["x", "y"]).dictionary_encode(),
        "pair_id": [2**60 + 1, None],
        "unused": [{"a": 1}, None],
    }
    assert read("a.snappy.parquet", parquet_file(columns)) == [
        Record(1, "7", CHINESE, label="x", pair_id=str(2**60 + 1)),
        Record(2, html=f"<p>{CHINESE}", label="y"),
    ]


def test_a_string_that_is_not_utf8_does_not_end_the_file():
    column = pa.array([CHINESE.encode("gbk"), b"fine"]).view(pa.string())
    assert texts(read("a.parquet", parquet_file({"text": column}))) == [CHINESE, "fine"]


def test_pandas_calls_its_own_compression_gzip():
    assert texts(read("a.parquet.gzip", parquet_file({"text": ["a"]}, compression="gzip"))) == ["a"]


@pytest.mark.parametrize("parts", [1, 2, 7])
def test_a_corrupt_row_group_is_reported_once_and_the_others_are_kept(parts):
    values = [f"text {number}" for number in range(3000)]
    data = bytearray(parquet_file({"text": values}, row_group_size=1000, use_dictionary=False))
    start = pq.ParquetFile(io.BytesIO(data)).metadata.row_group(1).column(0).data_page_offset
    data[start : start + 40] = b"\xff" * 40
    items = read("a.parquet", bytes(data), parts)
    assert texts(items) == values[:1000] + values[2000:]
    assert [item.number for item in damage(items)] == [1001]


def test_a_corrupt_footer_loses_no_row_in_silence():
    data = parquet_file({"text": [f"text {at}" for at in range(40)]}, row_group_size=15, store_schema=False)
    footer = len(data) - 8 - int.from_bytes(data[-8:-4], "little")
    for at in range(footer, len(data)):
        with suppress(UserError):  # the column's name was hit
            items = read("a.parquet", data[:at] + b"\x02" + data[at + 1 :])
            assert len(items) == 40 or damage(items), at
