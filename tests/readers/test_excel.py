import gzip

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
