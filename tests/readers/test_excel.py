import datetime
import gzip
import io
import re
import zipfile

from readers.small_files import CHINESE, read, texts, xlsx_file

from cltc_spark.readers import workbooks
from cltc_spark.readers.records import Record, Reject, Skip


def test_cells_read_as_excel_shows_them():
    def pad_with_zeros(workbook):
        workbook.worksheets[0]["A7"].number_format = "0000"

    rows = [["Articles"], [], ["ID", "Text", "Label"], [7.0, CHINESE, 1], [], ["007", "a_x000D_\nb", "#N/A"], [9, "c"]]
    assert read("a.xlsx", xlsx_file(rows, change=pad_with_zeros)) == [
        Record(4, "7", CHINESE, label="1"),
        Record(6, "007", "a\r\nb"),
        Record(7, "0009", "c"),
        Skip("title or note above the header"),
    ]


def test_every_visible_sheet_with_the_columns_is_read():
    def hide_last(workbook):
        workbook.worksheets[-1].sheet_state = "hidden"

    sheets = [["Notes"]], [["text"], ["a"]], [], [["id", "text"], [1, "b"]], [["text"], ["hidden"]]
    assert read("a.xlsx", xlsx_file(*sheets, change=hide_last), splits=2) == [
        Record(2, text="a"),
        Record(4, "1", "b"),
        Skip("sheet without the needed columns"),
        Skip("hidden sheet"),
    ]


def test_gzipped():
    assert texts(read("a.xlsx.gz", gzip.compress(xlsx_file([["text"], ["a"]])))) == ["a"]


def test_a_workbook_past_the_limit_is_not_unpacked(monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_WORKBOOK_BYTES", 1000)
    assert read("a.xlsx", xlsx_file([["text"], ["a"]])) == [Reject(1, "larger than the size limit", damaged=True)]


def rewritten(data, change):
    """`change` gives each part's new content, or None to leave it out."""
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            if (part := change(name, old.read(name))) is not None:
                new.writestr(name, part)
    return file.getvalue()


def test_strict_open_xml():
    def pad_with_zeros(workbook):
        workbook.iso_dates = True
        workbook.worksheets[0]["A2"].number_format = "000"

    def strict(_, part):
        usual = rb"http://schemas.openxmlformats.org/(spreadsheetml|officeDocument|drawingml)/2006/"
        part = re.sub(usual, rb"http://purl.oclc.org/ooxml/\1/", part)
        return part.replace(b"<workbook ", b'<workbook conformance="strict" ')

    data = xlsx_file([["id", "text", "title"], [7, CHINESE, datetime.date(2024, 3, 5)]], change=pad_with_zeros)
    assert read("a.xlsx", rewritten(data, strict)) == [Record(2, "007", CHINESE, title="2024-03-05")]


def test_a_missing_sheet_is_damage():
    data = xlsx_file([["text"], ["a"]], [["text"], ["b"]])
    items = read("a.xlsx", rewritten(data, lambda name, part: None if name.endswith("sheet2.xml") else part))
    assert items == [Record(2, text="a"), Reject(3, "truncated, corrupt or encrypted workbook", damaged=True)]


def test_a_later_header_may_change_the_columns():
    rows = [["id", "text"], [1, "a"], [], ["Text", "Label", "ID"], ["b", "x", 2]]
    assert read("a.xlsx", xlsx_file(rows)) == [
        Record(2, "1", "a"),
        Record(5, "2", "b", label="x"),
        Skip("repeated header"),
    ]


def test_a_far_off_cell_fills_no_memory():
    def add_far_cell(workbook):
        workbook.worksheets[0]["XFD200000"] = "note"

    assert read("a.xlsx", xlsx_file([["text"], ["a"]], change=add_far_cell)) == [Record(2, text="a"), Record(200_000)]


def test_a_column_option_applies_to_each_sheet_that_has_the_column():
    data = xlsx_file([["text", "headline"], ["a", "first"]], [["id", "text"], [1, "b"]])
    assert [(item.text, item.title) for item in read("a.xlsx", data, title="headline")] == [("a", "first"), ("b", None)]
