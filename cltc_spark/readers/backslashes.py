r"""Spark and MySQL write `\"` and `\\` in a quoted cell. In standard CSV, a backslash is text like any other."""

import functools
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from cltc_spark.readers.streams import Damaged

ESCAPE = re.compile(r'\\["\\\r\n]')
_BACKSLASH = re.compile(rf"({ESCAPE.pattern})|\\")


def with_text_backslashes_doubled(lines: Iterable[str]) -> Iterator[str]:
    r"""For the `csv` module, which drops even a backslash that escapes nothing, as in `C:\new` or MySQL's `\N`."""
    return (_BACKSLASH.sub(lambda found: found[1] or "\\\\", line) for line in lines)


@functools.cache
def well_formed_row(delimiter: str, has_escapes: bool) -> re.Pattern[str]:
    """Stricter than the `csv` module, which lets a quotation mark pass in an unquoted cell."""
    delimiter = re.escape(delimiter)
    content = r'[^"\\]++|\\.|""' if has_escapes else r'[^"]++|""'
    cell = rf'(?: *"(?:{content})*+"|[^"{delimiter}\r\n]*+)'
    return re.compile(rf"{cell}(?:{delimiter}{cell})*+[\r\n]*", re.DOTALL)


def has_backslash_escapes(utf8: Iterable[bytes], delimiter: str) -> bool:
    """Whether the first quotation mark inside a quoted cell is escaped, and not doubled."""
    edge = re.escape(delimiter).encode() + rb"\r\n"
    escaped = re.compile(rb'(?:^|[%b])"(?:[^"\\]|\\[^"])*+\\"[^"%b]' % (edge, edge))
    doubled = re.compile(rb'""(?:(?<=[^"\\%b]"")|(?<=\\"")[^"%b])' % (edge, edge))
    before = b""
    with suppress(Damaged):  # whoever reads the rows reports it
        for piece in utf8:
            if doubled.search(piece):
                return False
            if b'\\"' in piece and escaped.search(before + piece):  # the cell may start in the piece before
                return True
            before = piece
    return False
