"""What happens to a cell on its way through a spreadsheet, and how to undo it."""

import math
import re
from decimal import Decimal

NUMBER = r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,3})?"
FORMULA = re.compile(r"'*[=+\-@]")
KEPT_DIGITS, _SHOWN_DIGITS = 15, 6  # of a long number: in a workbook, and as in 1.23457E+18 in a CSV file


def escape_formula(cell: str) -> str:
    """Puts an apostrophe before text that a spreadsheet would take for a formula."""
    cell = cell.strip()  # a tab or a carriage return may start a formula too
    return f"'{cell}" if FORMULA.match(cell) else cell


def unescape_formula(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def number_range(cell: str) -> tuple[float, float] | None:
    """The least and the greatest number that a spreadsheet could have saved as this cell.

    It saves 007 as 7 and 1.50 as 1.5, and rounds long numbers. None for a cell that it cannot have made from another.
    """
    if not re.fullmatch(NUMBER, cell) or not math.isfinite(value := float(cell)):
        return None
    exact = Decimal(cell)
    digits = len(exact.normalize().as_tuple().digits)
    if "e+" in cell.lower() and digits <= _SHOWN_DIGITS:
        error = 0.5 * 10.0 ** (exact.adjusted() + 1 - _SHOWN_DIGITS)
    elif digits > KEPT_DIGITS and not (abs(value) > 2**53 and exact == Decimal(value)):
        return None  # it has all its digits, and they are not just those of a float
    else:
        error = 10.0 ** (exact.adjusted() + 1 - KEPT_DIGITS) if exact.adjusted() >= KEPT_DIGITS else 0
    return value - error, value + error
