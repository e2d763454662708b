"""The cells of an xlsx workbook as text, row by row."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

import openpyxl

from cltc_spark.readers.columns import cell_text
from cltc_spark.readers.records import Untyped
from cltc_spark.readers.streams import TOO_LARGE, Damaged
from cltc_spark.readers.watched import WatchedFile

MAX_WORKBOOK_BYTES = 1 << 30  # unpacked; a workbook's strings are all in one part, which has to be held in memory

_DAMAGED = "truncated, corrupt or encrypted workbook"
_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-Fa-f])_")


def sheets(file: WatchedFile) -> Iterator[Iterator[list[str]]]:
    """The rows of each visible sheet."""
    with file.parsing(_DAMAGED), warnings.catch_warnings(action="ignore"):  # about styles and extensions
        if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > MAX_WORKBOOK_BYTES:
            raise Damaged(TOO_LARGE)
        workbook = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    for sheet in workbook.worksheets:
        if sheet.sheet_state == "visible":
            yield _rows(file, sheet)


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
