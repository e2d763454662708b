import json

import pytest
from readers.small_files import csv_file, parquet_file, read, source, xlsx_file

from cltc_spark.errors import UserError
from cltc_spark.readers import formats
from cltc_spark.readers.records import Record, Schema

WRITERS = {
    "a.csv": lambda row: csv_file([list(row), list(row.values())]),
    "a.xlsx": lambda row: xlsx_file([list(row), list(row.values())]),
    "a.jsonl": lambda row: json.dumps(row).encode(),
    "a.json": lambda row: json.dumps([row]).encode(),
    "a.parquet": lambda row: parquet_file({name: [value] for name, value in row.items()}),
}
pytestmark = pytest.mark.parametrize("name", WRITERS)


@pytest.mark.parametrize(
    ("row", "schema", "option"),
    [
        ({"body": "a", "kind": "text"}, Schema(), "--text-column or --html-column"),
        ({"text": "a", "kind": "x"}, Schema(needs=("content", "label")), "--label-column"),
        ({"key": "1", "label": "x"}, Schema(needs=("id", "label")), "--id-column"),
        ({"text": "a", "kind": "x"}, Schema({"label": "topic"}, ("content", "label")), "--label-column"),
        ({"body": "a", "kind": "x"}, Schema({"html": "page"}), "--html-column"),
        ({"text": "a", "Text": "b"}, Schema(), "--text-column"),
    ],
)
def test_the_error_names_the_file_its_columns_and_the_option(name, row, schema, option):
    file = source(name, WRITERS[name](row))
    with pytest.raises(UserError) as early:
        formats.check(file, schema)
    with pytest.raises(UserError) as late:
        list(formats.read(file, schema))
    message = str(early.value)
    assert message == str(late.value)
    assert message.startswith(name) and f"found: {', '.join(row)})" in message and message.endswith(option)


@pytest.mark.parametrize(
    ("row", "options", "record"),
    [
        ({"正文": "a", "Kind": "x"}, {"text": "正文", "label": "kind"}, Record(0, text="a", label="x")),
        ({"text": "a", "Text": "b"}, {"text": "Text"}, Record(0, text="b")),
        ({"text": "summary", "page": "<p>a"}, {"html": "page"}, Record(0, html="<p>a")),
        ({"text": "a", "URL": "u", "Pair ID": "p"}, {"id": "url"}, Record(0, "u", "a", url="u", pair_id="p")),
        ({"id": "1", "label": "x"}, {"needs": ("id", "label")}, Record(0, "1", label="x")),
    ],
)
def test_mapped_columns(name, row, options, record):
    assert [item._replace(number=0) for item in read(name, WRITERS[name](row), **options)] == [record]
