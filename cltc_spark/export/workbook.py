"""The sheets as an xlsx workbook. Each cell is written with its type, so no text becomes a formula, link or number."""

import math
import re
import tempfile
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from cltc_spark.export.cells import plain, spelled
from cltc_spark.export.columns import CORRECT_LABEL, Column
from cltc_spark.export.sheets import Sheet
from cltc_spark.export.summary import Section, Share
from cltc_spark.readers.spreadsheets import KEPT_DIGITS

MOST_ROWS = 1_048_575  # below the header
_TEXT, _DATE, _TIME = "@", "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"
_TRUTH = '"TRUE";"TRUE";"FALSE"'  # without it, LibreOffice shows some as 1 and 0
_UNIX_EPOCH = 25_569  # Excel's number of 1970-01-01
_FIRST_DAY, _LAST_DAY = 61, 2_958_465  # 1900-03-01, before which Excel and LibreOffice disagree, and 9999-12-31
_DAY = 86_400_000_000  # microseconds
# In a workbook, _x000D_ stands for a character. Readers differ on how that is escaped, but none joins it across runs.
_INSIDE_ESCAPE = re.compile(r"(?<=_)(?=x[0-9A-Fa-f]{4}_)")
_HEADER = {"bold": True, "bg_color": "#DDE6F3", "bottom": 1, "num_format": _TEXT}
_NAME_WIDTH, _NUMBER_WIDTH, _PROSE_COLUMNS, _LINE_HEIGHT = 40, 17, 6, 15

Cell = tuple[Any, str | None]  # a value and its number format


def write_workbook(documents: Sheet, summary: Sequence[Section], rejects: Sheet, labels: int, file: BinaryIO) -> None:
    """`labels` is the number of those that `correct_label` offers. They are the first rows of the summary."""
    with tempfile.TemporaryDirectory(prefix="cltc-export-") as scratch:
        book = _Workbook(file, scratch)
        page = book.add_table("Documents", documents)
        names = [column.name for column in documents.columns if not column.is_kept]
        if CORRECT_LABEL in names and documents.rows:
            place = names.index(CORRECT_LABEL)
            choices = {"validate": "list", "source": f"=Summary!$A$2:$A${labels + 1}", "show_error": False}
            page.data_validation(1, place, documents.rows, place, choices)
        book.add_summary(summary)
        if rejects.rows:
            book.add_table("Rejects", rejects)
        book.close()


class _Workbook:
    def __init__(self, file: BinaryIO, scratch: str) -> None:
        self._book = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        self._header = self._book.add_format(_HEADER)
        self._to_fill = self._book.add_format({"bg_color": "#FFF8DC", "num_format": _TEXT})
        self._prose = self._book.add_format({"text_wrap": True, "valign": "top"})
        self._formats: dict[str | None, Any] = {None: None}

    def add_table(self, name: str, sheet: Sheet) -> Any:
        """Rows beyond the sheet's last are left out. A column of our own that has nothing in it is hidden."""
        page = self._book.add_worksheet(name)
        for place, column in enumerate(sheet.columns):
            self._write(page, 0, place, _text(column.name), self._header)
        written, filled = 0, set()
        for rows in sheet.batches():
            rows = rows[: MOST_ROWS - written]
            columns = [_cells(values.combine_chunks(), own) for values, own in zip(rows, sheet.columns, strict=True)]
            for cells in zip(*columns, strict=True):
                written += 1
                for place, cell in enumerate(cells):
                    if cell is not None:
                        self._write(page, written, place, cell[0], self._format(cell[1]))
            filled |= {place for place, cells in enumerate(columns) if any(cells)}
        for place, column in enumerate(sheet.columns):
            if column.name == CORRECT_LABEL and not column.is_kept:
                page.set_column(place, place, column.width, self._to_fill)
            else:
                is_hidden = written > 0 and place not in filled and not column.is_kept
                page.set_column(place, place, column.width, None, {"hidden": is_hidden})
        page.freeze_panes(1, 0)
        page.autofilter(0, 0, written, len(sheet.columns) - 1)
        page.ignore_errors({"number_stored_as_text": "A:XFD"})  # Excel would offer to turn the id 007 into 7
        return page

    def add_summary(self, sections: Sequence[Section]) -> None:
        page = self._book.add_worksheet("Summary")
        page.hide_gridlines(2)
        page.set_column(0, 0, _NAME_WIDTH)
        page.set_column(1, max(_PROSE_COLUMNS, *(len(section.header) for section in sections)), _NUMBER_WIDTH)
        right = self._book.add_format(_HEADER | {"align": "right"})
        row = 0
        for section in sections:
            for place, title in enumerate(section.header):
                self._write(page, row, place, _text(title), right if place else self._header)
            for name, *values in section.rows:
                row += 1
                lines = len(str(name)) / _NAME_WIDTH
                if section.is_prose:  # Excel does not fit a row's height to merged cells
                    lines = max(lines, len(str(values[0])) / (_PROSE_COLUMNS * _NUMBER_WIDTH))
                    page.set_row(row, _LINE_HEIGHT * max(1, math.ceil(lines)))
                self._write(page, row, 0, _text(str(name)), self._prose)
                if section.is_prose:
                    page.merge_range(row, 1, row, _PROSE_COLUMNS, "", self._prose)
                for place, value in enumerate(values, 1):
                    if isinstance(value, str):
                        self._write(page, row, place, _text(value), self._prose)
                    else:
                        self._write(page, row, place, value, self._format("0.0%" if type(value) is Share else "#,##0"))
            row += 2

    def close(self) -> None:
        try:
            self._book.close()
        except FileCreateError as error:  # which only wraps the cause, such as a full disk
            raise error.args[0] from None

    def _format(self, number_format: str | None) -> Any:
        if number_format not in self._formats:
            self._formats[number_format] = self._book.add_format({"num_format": number_format})
        return self._formats[number_format]

    def _write(self, page: Any, row: int, place: int, value: Any, style: Any) -> None:
        if isinstance(value, bool):
            page.write_boolean(row, place, value, style)
        elif not isinstance(value, str):
            page.write_number(row, place, value, style)
        elif "_x" in value and len(parts := _INSIDE_ESCAPE.split(value)) > 1:
            runs = [token for part in parts for token in (self._format("General"), part)]
            page.write_rich_string(row, place, *runs, style)
        else:
            page.write_string(row, place, value, style)


def _text(text: str) -> str:
    """A file name that is not UTF-8 brings surrogates into the notes."""
    return str(plain(pa.array([text.encode(errors="replace").decode()]))[0].as_py())


def _cells(values: pa.Array, column: Column) -> list[Cell | None]:
    """None for an empty cell. A number or a date that a spreadsheet would change is text."""
    kind = values.type
    if pa.types.is_temporal(kind):
        return _date_cells(values)
    found = values.to_pylist()
    if pa.types.is_string(kind):
        return [(text, _TEXT) if text else None for text in found]
    if pa.types.is_boolean(kind):
        return [None if value is None else (value, _TRUTH) for value in found]
    number_format = "0" if pa.types.is_integer(kind) else column.number_format  # or 12 digits are shown as 1.2E+11
    return [None if value is None else _number_cell(value, number_format) for value in found]


def _number_cell(value: float | Decimal, number_format: str | None) -> Cell:
    if isinstance(value, float):
        return (value, number_format) if math.isfinite(value) else (str(value), _TEXT)
    digits = format(Decimal(value), "f")
    significant = digits.rstrip("0") if "." in digits else digits
    is_exact = len(significant.replace(".", "").lstrip("-0")) <= KEPT_DIGITS
    return (float(value), number_format) if is_exact else (digits, _TEXT)


def _date_cells(values: pa.Array) -> list[Cell | None]:
    """Counted without Python's dates, which have no year 0 or 10000."""
    if pa.types.is_date(values.type):
        days = np.asarray(values.view(pa.int32()).fill_null(0), np.float64)
    else:
        days = np.asarray(values.view(pa.int64()).fill_null(0)) / _DAY
    cells: list[Cell | None] = []
    for day, text in zip((days + _UNIX_EPOCH).tolist(), spelled(values).to_pylist(), strict=True):
        if text is not None and _FIRST_DAY <= day < _LAST_DAY + 1:
            cells.append((day, _DATE if day.is_integer() else _TIME))
        else:
            cells.append(None if text is None else (text, _TEXT))
    return cells
