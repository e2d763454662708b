"""The cells of an xlsx workbook as text, row by row."""

import re
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

from openpyxl.reader.excel import ExcelReader

from cltc_spark.readers.columns import cell_text
from cltc_spark.readers.records import Untyped
from cltc_spark.readers.streams import TOO_LARGE, Damaged
from cltc_spark.readers.strict_workbooks import StrictAsTransitional, is_strict
from cltc_spark.readers.watched import WatchedFile

MAX_WORKBOOK_BYTES = 1 << 30  # unpacked; a workbook's strings are all in one part, which has to be held in memory

_DAMAGED = "truncated, corrupt or encrypted workbook"
_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-Fa-f])_")


class Sheet(NamedTuple):
    is_visible: bool
    rows: Iterator[list[str]]


def sheets(file: WatchedFile) -> Iterator[Iterator[list[str]]]:
    """The rows of each visible sheet."""
    return (sheet.rows for sheet in all_sheets(file) if sheet.is_visible)


def all_sheets(file: WatchedFile) -> Iterator[Sheet]:
    """Read by openpyxl. calamine is faster, but knows no number formats and allots memory to every empty cell."""
    with file.parsing(_DAMAGED), warnings.catch_warnings(action="ignore"):  # about styles and extensions
        reader = ExcelReader(file, read_only=True, data_only=True, keep_links=False)
        if sum(part.file_size for part in reader.archive.infolist()) > MAX_WORKBOOK_BYTES:
            raise Damaged(TOO_LARGE)
        if is_strict(reader.archive):
            reader.archive = StrictAsTransitional(file)
        reader.read()
    for sheet in reader.wb.worksheets:
        yield Sheet(sheet.sheet_state == "visible", _rows(file, sheet))
    if len(reader.wb.sheetnames) < len(reader.parser.sheets):  # openpyxl passes over a sheet whose part is missing
        raise Damaged(_DAMAGED)


def _rows(file: WatchedFile, sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some writers state them wrongly
    with file.parsing(_DAMAGED):
        for row in sheet.iter_rows():
            yield [_shown(cell) for cell in row]


def _shown(cell: Any) -> str:
    """A number, a truth value or a date is spelled as in CSV. Only a cell that the sheet holds as text is a `str`."""
    if cell.data_type == "e":  # such as #N/A
        return Untyped()
    if isinstance(cell.value, str):
        return _ESCAPED_CONTROL.sub(lambda escape: chr(int(escape[1], 16)), cell.value)
    text = cell_text(cell.value)
    if text.isdigit() and set(cell.number_format) == {"0"}:  # 7 in the format 000 is the id 007
        return text.zfill(len(cell.number_format))
    return Untyped(text)
