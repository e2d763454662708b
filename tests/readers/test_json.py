import gzip
import json

import pytest
from readers.small_files import CHINESE, TRADITIONAL, damage, read, texts

from cltc_spark.readers import streams
from cltc_spark.readers.json_array import elements
from cltc_spark.readers.records import Record, Reject
from cltc_spark.text.pages import MAX_PAGE_BYTES

ROWS = [{"id": 1, "text": 'a "b" ], {c} \\', "tags": [{"x": 1}]}, {"id": "007", "text": CHINESE, "label": 2}]
RECORDS = [Record(1, "1", 'a "b" ], {c} \\'), Record(2, "007", CHINESE, label="2")]


def lines(rows, end="\n"):
    return "".join(json.dumps(row, ensure_ascii=False) + end for row in rows)


@pytest.mark.parametrize("parts", [1, 2, 11])
@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.jsonl", lines(ROWS).encode()),
        ("a.NDJSON", lines(ROWS, "\r\n").strip().encode("utf-8-sig")),
        ("a.jsonl", lines(ROWS, "\r").encode()),
        ("part-0.json", lines(ROWS).encode("gbk")),
        ("a.jsonl", lines(ROWS).encode("utf-16")),
        ("a.jsonl.gz", gzip.compress(lines(ROWS).encode())),
        ("unpacked.jsonl.gz", lines(ROWS).encode()),
        ("packed.jsonl", gzip.compress(lines(ROWS).encode())),
        ("a.json", json.dumps(ROWS).encode()),
        ("array.jsonl", json.dumps(ROWS, indent=2).encode("utf-16")),
        ("a.json.gz", gzip.compress(json.dumps(ROWS, ensure_ascii=False).encode("gbk"))),
        ("jq.json", "\n".join(json.dumps(row, indent=2) for row in ROWS).encode()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_form_gives_the_same_records(name, data, parts):
    assert read(name, data, parts) == RECORDS


@pytest.mark.parametrize("parts", [1, 3, 7])
@pytest.mark.parametrize(("encoding", "text"), [("gbk", CHINESE), ("big5", TRADITIONAL), ("utf-8", CHINESE)])
def test_splits_agree_on_the_encoding_after_a_long_ascii_start(encoding, text, parts):
    expected = ["plain " * 1000] * 250 + [text] * 5 + ["plain " * 1000] * 100 + [text[3:6]]
    assert texts(read("a.jsonl", lines({"text": text} for text in expected).encode(encoding), parts)) == expected


def test_bad_lines_are_rejected_and_blank_ones_only_counted():
    data = b'{"text": \n\n[1]\n{"text": "ok"}\n{"id": 5, "text": {"a": 1}}\n{"text": "a", "TEXT": "b"}'
    assert read("a.jsonl", data) == [
        Reject(1, "not valid JSON"),
        Reject(3, "not a JSON object"),
        Record(4, text="ok"),
        Reject(5, "text is not a string", "5"),
        Reject(6, "two keys for one field"),
    ]


@pytest.mark.parametrize(
    ("line", "record"),
    [
        (rb'{"text": "a\ud83d b\ud83d\ude00"}', Record(1, text="a\ufffd b😀")),
        (b'{"text": "a\tb", "label": NaN}', Record(1, text="a\tb")),
        (b'{"text": "a", "id": 123456789012345678901234567}', Record(1, "123456789012345678901234567", "a")),
        (b'{"Text": ["a", "b"], "ID": 7.0, "label": true, "url": " "}', Record(1, "7", "a\nb", label="true")),
        (b'{"text": null, "html": "<p>a", "label": ["x"]}', Record(1, html="<p>a", label="x")),
    ],
)
def test_values(line, record):
    assert read("a.jsonl", line) == [record]


def test_several_labels_only_matter_where_a_label_is_needed():
    line = b'{"text": "a", "label": ["x", "y"]}'
    assert read("a.jsonl", line, needs=("content", "label")) == [Reject(1, "label is not a single value")]
    assert texts(read("a.jsonl", line)) == ["a"]


def test_a_column_may_be_absent_from_the_first_rows():
    data = lines([{"text": "a"}] * 300 + [{"text": "b", "label": "x"}]).encode()
    assert read("a.jsonl", data, needs=("content", "label"))[-1] == Record(301, text="b", label="x")


@pytest.mark.parametrize("parts", [1, 3])
@pytest.mark.parametrize("write", [lines, json.dumps])
def test_a_huge_record_is_rejected_alone(write, parts):
    data = write([{"text": "a"}, {"text": "x" * (MAX_PAGE_BYTES + 10**6)}, {"text": "b"}]).encode()
    expected = [Record(1, text="a"), Reject(2, "larger than the size limit"), Record(3, text="b")]
    assert read("a.json", data, parts) == expected


def test_a_bad_element_does_not_end_an_array():
    assert read("a.json", b'[{"text": oops}, 3, {"text": "a"},]') == [
        Reject(1, "not valid JSON"),
        Reject(2, "not a JSON object"),
        Record(3, text="a"),
    ]


def test_an_array_cut_anywhere_keeps_its_whole_elements():
    data = json.dumps(ROWS).encode()
    ends = [len(json.dumps(ROWS[:count])) - 1 for count in (1, 2)]
    for cut in range(1, len(data)):
        items = read("a.json", data[:cut], splits=2)
        assert items[:-1] == RECORDS[: sum(end <= cut for end in ends)]
        assert damage(items) == items[-1:]


@pytest.mark.parametrize("size", [2, 3, 5, 7])
def test_strings_and_escapes_may_straddle_chunks(size):
    data = json.dumps(ROWS * 3).encode()
    pieces = (data[at : at + size] for at in range(0, len(data), size))
    assert [json.loads(element) for element in elements(pieces)] == ROWS * 3


def test_gzip_members_and_padding_are_read_through():
    long = "a" * (3 * streams.CHUNK_BYTES)
    members = [gzip.compress(lines([{"text": text}]).encode()) for text in (long, "b")]
    assert texts(read("a.jsonl.gz", b"".join(members) + bytes(100))) == [long, "b"]


@pytest.mark.parametrize("data", [b"", b"\n", b"[]", gzip.compress(b"", mtime=0)])
def test_an_empty_table_has_no_items(data):
    assert read("part-0.json", data, splits=2) == []


def test_paragraphs_beside_as_many_tags_are_one_record():
    assert texts(read("a.json", b'{"text": ["a", "b"], "tags": ["x", "y"]}')) == ["a\nb"]
