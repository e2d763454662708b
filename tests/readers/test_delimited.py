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


def cells(data, **options):
    """Each record's id and text, or the reason of a reject or a skip."""
    items = read("a.csv", data.encode(), **options)
    return [(item.id, item.text) if isinstance(item, Record) else item.reason for item in items]


@pytest.mark.parametrize(
    "second",
    [
        "id,text,url\n2,a second text,u\n",
        "Text,ID\na second text,2\n",
        '\ufeff"text","id"\n"a second text","2"\n',
        "\ufeffid,text\n2,a second text\n",
        "text\tid\na second text\t2\n",
        "source,id,text\nweb,2,a second text\n",
    ],
)
def test_a_joined_file_has_its_own_columns(second):
    assert cells("id,text\n1,first\n" + second, splits=2) == [("1", "first"), ("2", "a second text"), "repeated header"]


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ("text\na, b\nid,text\n2,second\n", [(None, "a, b"), ("2", "second")]),
        ("text\nred, green and blue\ntext,source\nsecond,web\n", [(None, "red, green and blue"), (None, "second")]),
        ("id,text\n1,first\ntext\na, b\n", [("1", "first"), (None, "a, b")]),
        ("text,label\nfirst,x\nsource,text\nweb,a second text\n", [(None, "first"), (None, "a second text")]),
        ("id,text\n1,first\nid,label\n2,x\n", [("1", "first"), "below a header without the needed columns"]),
    ],
)
def test_a_header_with_few_known_names(data, expected):
    assert cells(data) == [*expected, "repeated header"]


def test_a_joined_file_without_its_last_line_break():
    data = "id,text\n1,first\n2,the last" + "text,id\nthird,3\n"
    assert cells(data) == [("1", "first"), "row runs into the next header", ("3", "third")]


def test_values_that_read_like_names_are_no_header():
    data = "text,label\nhello,text\na longer one,html\ntext,x\nlast,text\n"
    assert texts(read("a.csv", data.encode())) == ["hello", "a longer one", "text", "last"]


def test_rows_above_the_first_header_are_counted():
    assert cells("Export\n1,a row\nid,text\n2,b\n") == [
        "row above the header",
        ("2", "b"),
        "title or note above the header",
    ]


def test_notes_do_not_stop_a_table_of_labels():
    items = read("a.csv", b"Exported,today\nid,label\n1,x\n", needs=("id", "label"))
    assert items == [Record(3, "1", label="x"), Skip("title or note above the header")]


@pytest.mark.parametrize("delimiter", ",\t")
@pytest.mark.parametrize(
    "keys", [("1", "2", "3", "4"), ("a91", "a7", "a350", "a12"), tuple(f"http://site.test/{at}" for at in "abcd")]
)
def test_rows_between_stray_quotation_marks_stay_apart(keys, delimiter):
    expected = list(zip(keys, ['"We won', "plain", 'a screen of 15"', "last"], strict=True))
    assert cells("".join(delimiter.join(row) + "\n" for row in [("id", "text"), *expected])) == expected


@pytest.mark.parametrize(
    "text", ["a\nb, c", "Scores:\nHome,3\nAway,1", "Steps\n2,mix\n3,bake", "Prices\n2020,5\n2021,7", "你好\n我们,赢了"]
)
@pytest.mark.parametrize("delimiter", ",\t")
def test_a_cell_whose_lines_hold_delimiters_stays_whole(text, delimiter):
    text = text.replace(",", delimiter)
    data = csv_file([["id", "text"], [1, text], [2, "next"]], delimiter=delimiter)
    assert texts(read("a.csv", data)) == [text, "next"]


def test_lines_that_may_be_rows_or_one_cell_are_rejected():
    unclear = "unclear whether quotation marks join several lines"
    assert cells('title,text\nGoal,"We won\nLaptop,a screen of 15"\nBank,last\n') == [unclear, unclear, (None, "last")]


def test_cells_between_stray_quotation_marks_stay_apart():
    assert cells('id\ttitle\ttext\n1\t"Goal\ta screen of 15"\n') == [("1", 'a screen of 15"')]


def test_the_lines_of_a_broken_cell_do_not_become_documents():
    data = 'id,text\n1,"one\nhe said "no", twice\nthree"\n2,fine\n'
    assert cells(data) == [*["broken quoting"] * 3, ("2", "fine")]


def test_an_open_quotation_mark_does_not_take_the_rest_of_a_large_file():
    rows = MAX_PAGE_BYTES // 1000 + 100
    data = 'id\ttext\n0\t"open\n' + "".join(f"{at}\t{'x' * 1000}\n" for at in range(1, rows))
    assert len(texts(read("a.tsv", data.encode()))) == rows


@pytest.mark.parametrize(
    ("written", "text"),
    [
        (r'"said \"no\", twice"', 'said "no", twice'),
        (r'"a screen of 15\""', 'a screen of 15"'),
        (r'"5\", and 6\", wide"', '5", and 6", wide'),
        ('"one \\"a\\"\ntwo"', 'one "a"\ntwo'),
        (r'"\"C:\new\" and C:\\"', '"C:\\new" and C:\\'),
    ],
)
def test_a_late_escape(written, text):
    data = "id,text\n" + f"0,{'x' * 1000}\n" * 600 + f'1,{written}\n2,"a, b"\n3,C:\\new\n'
    assert cells(data, splits=3)[600:] == [("1", text), ("2", "a, b"), ("3", "C:\\new")]


def test_an_escaped_backslash_long_before_the_first_escaped_quotation_mark():
    data = 'id,text\n1,"C:\\\\new, D:\\\\"\n' + f"0,{'x' * 1000}\n" * 600 + '2,"say \\"no\\" now"\n'
    assert cells(data, splits=2)[0] == ("1", "C:\\new, D:\\")


def test_latex_and_paths_stay_as_they_are():
    expected = ["a, b \\\\ c", 'G\\"odel', "a, C:\\", "\\\\server\\share, x", "one \\\ntwo"]
    assert texts(read("a.csv", csv_file([["id", "text"], *enumerate(expected)]))) == expected
    assert cells('id\ttext\n1\tG\\"odel and Schr\\"oder\n') == [("1", 'G\\"odel and Schr\\"oder')]


@pytest.mark.parametrize(
    "rows",
    [
        [["text", "label"], ["nice photo", "text"], ["cat", "image"], ["A long message about it", "image"]],
        [["id", "text"], ["1", "ok fine"], ["2", "Revenue was\n1,200 dollars"]],
        [["id", "text"], ["17", "好"], ["40", "优点:\n1,速度快\n2,价格低"], ["93", "差"]],
        [["text", "label"], ["很好", "pos"], ["不错,很快\n下次再来", "pos"], ["差", "neg"]],
    ],
)
def test_valid_csv_that_looks_a_little_like_damage_is_read_as_written(rows):
    assert texts(read("a.csv", csv_file(rows))) == [row[rows[0].index("text")] for row in rows[1:]]


def test_many_rows_that_each_leave_a_quote_open_are_all_there():
    assert len(read("a.csv", b"id,text\n" + b'1,a","b\n' * 3000)) == 3000
