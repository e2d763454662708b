import gzip
import random

import pytest
from readers.small_files import CHINESE, TRADITIONAL, parquet_file, read, texts, warc_response, xlsx_file

from cltc_spark.errors import UserError
from cltc_spark.readers.formats import is_table, split_count
from cltc_spark.readers.records import Record, Reject, Skip
from cltc_spark.text.pages import MAX_PAGE_BYTES

PAGE = f"<!DOCTYPE html><p>{CHINESE}"
MB = 2**20


@pytest.mark.parametrize(
    ("name", "data", "item"),
    [
        ("新闻 2024/a.TXT", CHINESE.encode("gbk"), Record(0, text=CHINESE)),
        ("a.txt", TRADITIONAL.encode("big5"), Record(0, text=TRADITIONAL)),
        ("a.md.gz", gzip.compress(CHINESE.encode("utf-16")), Record(0, text=CHINESE)),
        ("v1.csv/12345", b"<3 you\0 all", Record(0, text="<3 you\0 all")),
        ("index.php?id=3", PAGE.encode(), Record(0, html=PAGE)),
        ("view?file=a.csv", PAGE.encode(), Record(0, html=PAGE)),
        ("saved.txt", b"<div>a</div>\n", Record(0, html="<div>a</div>\n")),
        ("a.htm", b"no tags", Record(0, html="no tags")),
        ("empty.txt", b"", Record(0)),
        ("a.JPG", b"", Skip("image")),
        ("site.css?v=2", b"p {}", Skip("style sheet or script")),
        ("blob", random.Random(0).randbytes(500), Skip("binary file")),
        ("photo.php?id=1", b"GIF89a", Skip("binary file")),
        ("download", b"%PDF-1.7", Reject(0, ".pdf files are not read: convert it to text or HTML")),
        ("a.xls", b"", Reject(0, ".xls files are not read: save it as .xlsx or .csv")),
        ("000000_0", b"ORC\x11\0", Reject(0, ".orc files are not read: export it as Parquet or JSON Lines")),
        ("wiki/Node.js", PAGE.encode(), Record(0, html=PAGE)),
        ("a.js", b"<!-- x\nvar html = '<p>'", Skip("style sheet or script")),
        ("a.md", b'{"title": "x"}\nProse follows.', Record(0, text='{"title": "x"}\nProse follows.')),
        ("a.txt", b"Text, images, video\nare all, here", Record(0, text="Text, images, video\nare all, here")),
        ("a.txt", b"1.\tStep\n" * 9, Record(0, text="1.\tStep\n" * 9)),
        ("a.txt", b"From:\tAnn\n" * 9, Record(0, text="From:\tAnn\n" * 9)),
        ("a.txt", b"1.2\tClause\n" * 9, Record(0, text="1.2\tClause\n" * 9)),
        ("a.txt", "第1条\t租金\n".encode() * 9, Record(0, text="第1条\t租金\n" * 9)),
        ("a.txt", b"Subject: text,html\nTo: a,b", Record(0, text="Subject: text,html\nTo: a,b")),
        ("a.md", b"id | text\n1 | a", Record(0, text="id | text\n1 | a")),
        ("a.txt", b"\tindented\n" * 9, Record(0, text="\tindented\n" * 9)),
        ("a.jsonl.lz4", b"", Reject(0, ".lz4 files are not read: unpack it first")),
        ("a.txt.gz", gzip.compress(b"half a text")[:-9], Reject(0, "truncated gzip", damaged=True)),
        ("a.txt.gz", gzip.compress(b"a text")[:-8] + bytes(8), Reject(0, "corrupt gzip", damaged=True)),
        ("a.html.gz", gzip.compress(b"a" * (MAX_PAGE_BYTES + 1)), Reject(0, "larger than the size limit")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_table_gives_one_item(name, data, item):
    assert read(name, data, splits=2) == [item]


LINES = b'{"text": "a"}\n{"text": "b"}\n'
MANY = {
    "lines": LINES,
    "utf-16": LINES.decode().encode("utf-16"),
    "array": b'[\n {\n  "text": "a"\n },\n {\n  "text": "b"\n }\n]',
    "parquet": parquet_file({"text": ["a", "b"]}),
    "xlsx": xlsx_file([["text"], ["a"], ["b"]]),
    "csv": b"id,text\n1,a\n2,b\n",
    "fasttext": b"__label__x a\n__label__y b\n",
    "warc": warc_response(b"a") + warc_response(b"b"),
}


@pytest.mark.parametrize("name", ["part-00000", "dump.txt", "a.dat.gz", "a.csv"])
@pytest.mark.parametrize("kind", MANY)
def test_what_plainly_holds_records_is_read_under_any_name(name, kind):
    assert texts(read(name, gzip.compress(MANY[kind]) if name.endswith(".gz") else MANY[kind], splits=3)) == ["a", "b"]


@pytest.mark.parametrize(
    "text",
    [
        f"体育\t{CHINESE}\n" * 20 + "财经\ta\tb\n",
        "7\x01a text\n" * 9,
        "sports,A text, with commas\nlaw,Another\nlaw,More\n" * 3,
        "id,content,label\n1,a,x\n",
        "Exported on Monday\nsentence\tlabel\na\tx\n",
    ],
)
def test_a_table_without_the_header_is_refused_and_is_never_one_document(text):
    with pytest.raises(UserError, match="has no 'text' column"):
        read("train.txt", text.encode())


def test_an_archive_that_the_crawler_left_open_is_read():
    assert read("a.warc.gz.open", gzip.compress(warc_response(b"<p>a")))[0].html == "<p>a"


def test_is_table():
    assert all(map(is_table, ["a.jsonl", "a.JSON.gz", "why?.csv", "a.tsv", "a.xlsx", "a.zstd.parquet"]))
    assert not any(map(is_table, ["a.txt", "a.warc.gz", "csv", "a.csv/1", "a.xls"]))


@pytest.mark.parametrize(
    ("name", "size", "cores", "expected"),
    [
        ("a.jsonl", 0, 4, 1),
        ("a.jsonl", 320 * MB, 4, 20),
        ("a.parquet", 160 * MB, 4, 30),
        ("a.jsonl.gz", 320 * MB, 4, 4),
        ("a.warc.gz", 1000 * MB, 64, 8),
        ("a.csv", 10 * MB, 4, 1),
        ("part-00000", 320 * MB, 4, 20),
        ("a.html", 320 * MB, 4, 1),
    ],
)
def test_splits(name, size, cores, expected):
    assert split_count(name, size, cores) == expected
