import gzip

import pytest
from readers.small_files import CHINESE, csv_file, read, texts

from cltc_spark.readers.records import Record, Reject, Skip
from cltc_spark.text.pages import MAX_PAGE_BYTES

QUOTED = 'He said "no", twice;\nthen\tleft'
ROWS = [["id", "text", "label"], ["007", QUOTED, "1"], ["8", CHINESE, "体育"]]
CLEAN = csv_file(ROWS)


@pytest.mark.parametrize(
    ("name", "data"),
    {
        "clean": ("a.csv", CLEAN),
        "gzip": ("a.CSV.GZ", gzip.compress(CLEAN)),
        "bom": ("a.csv", CLEAN.decode().encode("utf-8-sig")),
        "gbk": ("a.csv", CLEAN.decode().encode("gbk")),
        "tabs in UTF-16": ("a.tsv", csv_file(ROWS, delimiter="\t").decode().encode("utf-16")),
        "semicolons": ("a.csv", b"sep=;\r\n" + csv_file(ROWS, delimiter=";")),
        "carriage returns": ("a.csv", CLEAN.replace(b"\r\n", b"\r")),
        "title": ("a.csv", b"Text,,\nExported,today\n\n" + CLEAN),
        "empty rows": ("a.csv", csv_file([ROWS[0], [], ROWS[1], ["", " ", ""], ROWS[2], []])),
        "header spelling": ("a.csv", csv_file([[" ID", "Text ", "LABEL"], *ROWS[1:]])),
        "index column": ("a.csv", csv_file([["", *ROWS[0]], [0, *ROWS[1]], [1, *ROWS[2], ""]])),
        "joined files": ("a.csv", csv_file([*ROWS[:2], ROWS[0], ROWS[2]])),
        "Spark's escapes": ("a.csv", CLEAN.replace(b'""', b'\\"')),
    }.values(),
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_form_gives_the_same_records(name, data):
    items = [item for item in read(name, data) if not isinstance(item, Skip)]
    assert [(item.id, item.text, item.label) for item in items] == [tuple(row) for row in ROWS[1:]]


def test_gbk_after_a_long_ascii_start():
    expected = ["plain " * 1000] * 250 + [CHINESE]
    data = csv_file([["id", "text"], *enumerate(expected)]).decode().encode("gbk")
    assert texts(read("a.csv", data, splits=3)) == expected


def test_a_single_column_keeps_its_commas():
    assert texts(read("a.csv", b'text\nred, green; blue\n"a, b"\n')) == ["red, green; blue", "a, b"]


def test_backslashes_are_text_in_standard_csv():
    expected = ["C:\\new, C:\\", 'say \\"hi\\"']
    assert texts(read("a.csv", csv_file([["text", "id"], *zip(expected, "12", strict=True)]))) == expected


def test_quotation_marks_in_unquoted_text_swallow_nothing():
    expected = ['"Yes" he said', '"Never closed', "plain", 'a 5" disk', '"Open again', "last"]
    data = "id\ttext\n" + "".join(f"{at}\t{text}\n" for at, text in enumerate(expected))
    assert texts(read("a.tsv", data.encode())) == expected


def test_bad_rows_are_rejected_alone():
    assert read("a.csv", b'id,text,label\n1,a,b,c\n2,"a "b", c",x\n3,"open, a,x\n4,"fine",x\n5,short\n') == [
        Reject(2, "more cells than the header"),
        Reject(3, "broken quoting"),
        Reject(4, "broken quoting"),
        Record(5, "4", "fine", label="x"),
        Record(6, "5", "short"),
    ]


@pytest.mark.parametrize("rest", [b'2,"half', b'2,"half\nof a text\n'])
def test_a_file_cut_inside_a_cell_is_damaged(rest):
    expected = [Record(2, "1", "a"), Reject(3, "ends inside a quoted cell", damaged=True)]
    assert read("a.csv", b"id,text\n1,a\n" + rest, splits=2) == expected


@pytest.mark.parametrize("piece", ["x" * 1024, "x" * 1022 + ",\n"], ids=["one line", "many lines"])
def test_a_huge_row_is_rejected_alone(piece):
    data = csv_file([["id", "text"], [1, piece * (MAX_PAGE_BYTES // 1000)], [2, "b" * 200_000]])
    assert read("a.csv", data) == [Reject(2, "larger than the size limit"), Record(3, "2", "b" * 200_000)]
