"""A table for a person to fill in with a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence

from cltc_spark.readers.spreadsheets import escape_formula


def spreadsheet_csv(header: Sequence[str], rows: Iterable[Sequence[str | float | None]]) -> bytes:
    """CSV for Excel. Text that a spreadsheet would take for a formula is escaped."""
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(header)
    table.writerows([escape_formula(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")  # without the byte order mark, Excel garbles Chinese
