import json

import pandas as pd
import pytest
from readers.small_files import CHINESE, read, texts

from cltc_spark.errors import UserError
from cltc_spark.readers.records import Record, Reject
from cltc_spark.text.pages import MAX_PAGE_BYTES

ROWS = [{"text": "a goal", "label": "sports"}, {"text": CHINESE, "label": "business"}]
RECORDS = [Record(number, **row) for number, row in enumerate(ROWS, 1)]
FRAME = pd.DataFrame(ROWS)
TABLES = {
    **{orient: json.loads(FRAME.to_json(orient=orient)) for orient in ("columns", "index", "split", "table")},
    "lists": FRAME.to_dict("list"),
    "wrapper": {"count": 2, "data": ROWS, "links": [{"next": None}]},
    "nested wrapper": {"status": "ok", "result": {"items": ROWS}},
}


@pytest.mark.parametrize("parts", [1, 3])
@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("form", TABLES)
def test_a_table_in_one_object(form, indent, parts):
    assert read("a.json", json.dumps(TABLES[form], indent=indent).encode() + b"\n\n", parts) == RECORDS


def test_a_wrapper_that_opens_on_the_first_line():
    data = '{"data": [\n' + ",\n".join(map(json.dumps, ROWS)) + "\n]}"
    assert read("a.json", data.encode()) == RECORDS


@pytest.mark.parametrize("orient", ["columns", "index", "split"])
def test_an_index_that_names_the_rows_gives_their_ids(orient):
    data = FRAME.set_axis(["x", "y"]).to_json(orient=orient).encode()
    assert [item.id for item in read("a.json", data)] == ["x", "y"]


@pytest.mark.parametrize("form", TABLES)
def test_column_options_apply_to_the_rows(form):
    data = json.dumps(TABLES[form]).replace('"text"', '"body"').encode()
    assert read("a.json", data, text="body") == RECORDS
    with pytest.raises(UserError, match=r"columns found: (index, )?body"):
        read("a.json", data)


@pytest.mark.parametrize(
    "row",
    [
        {"text": ["a", "b"]},
        {"id": 1, "text": ["a", "b"], "tags": ["x", "y"]},
        {"title": "t", "text": ["a", "b"], "label": ["x", "y"]},
        {"text": "a\nb", "author": {"name": "n"}, "comments": ROWS},
    ],
)
def test_a_single_record_stays_one(row):
    assert texts(read("a.json", json.dumps(row, indent=1).encode())) == ["a\nb"]


@pytest.mark.parametrize("whole", [{"train": ROWS, "test": ROWS}, {"body": "word " * 100, "comments": ROWS}])
def test_texts_in_several_places_are_refused(whole):
    with pytest.raises(UserError, match=r"a\.json is one JSON object with texts in several places.*JSON Lines"):
        read("a.json", json.dumps(whole).encode())


def test_a_table_on_each_line_is_refused():
    with pytest.raises(UserError, match="several records in one JSON object"):
        read("a.jsonl", (json.dumps({"data": ROWS}) + "\n").encode() * 2)
    items = read("a.jsonl", b'{"id": [1, 2], "text": ["a", "b"]}\n' * 2)
    assert [item.reason.partition(":")[0] for item in items] == ["several records in one JSON object"] * 2


@pytest.mark.parametrize("indent", [None, 1])
def test_a_table_past_the_size_limit_is_rejected_with_the_mend(indent):
    data = json.dumps({"data": [{"text": "x" * (MAX_PAGE_BYTES // 10)}] * 11}, indent=indent).encode()
    reason = "one JSON object larger than the size limit: if it holds many records, save them as JSON Lines"
    assert read("a.json", data, 2) == [Reject(1, reason, damaged=True)]
