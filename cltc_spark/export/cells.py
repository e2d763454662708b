"""A column of any type, as values that a spreadsheet holds and that can be handed on."""

import json
from collections.abc import Callable

import pyarrow as pa
import pyarrow.compute as pc

from cltc_spark.phrases import CONTROL

LONGEST_CELL = 32_767  # Excel's limit, in UTF-16 code units
_USER = r"[^/?#\s，。、；]*"  # Chinese text has no space after a URL, and may go on to an email address
# A user without a password may be a token in a web address, but in abfss://data@account it is a container.
_CREDENTIALS = rf"(?i)(https?|ftp)://{_USER}@|://{_USER}:{_USER}@"
_UNPRINTABLE = rf"{CONTROL.pattern}|[\x{{fffe}}\x{{ffff}}]"


def plain(values: pa.Array, *, is_id: bool = False) -> pa.Array:
    """Gives text, truth values, numbers, dates, or timestamps without a zone. NaN becomes null.

    An id is text, and keeps its control characters, so that `--reviewed` finds its document again.
    """
    kind = values.type
    if pa.types.is_dictionary(kind):
        return plain(values.dictionary_decode(), is_id=is_id)
    if is_id:
        return _shareable(values.cast(pa.string()))
    if pa.types.is_floating(kind):
        if kind != pa.float64():  # through its digits, or 0.1 would become 0.100000001490116
            values = values.cast(pa.float32()).cast(pa.string()).cast(pa.float64())
        return pc.if_else(pc.is_nan(values), None, values)
    if pa.types.is_timestamp(kind):
        return values.cast(pa.timestamp(kind.unit)).cast(pa.timestamp("us"), safe=False)  # Arrow holds UTC
    if pa.types.is_date(kind):
        return values.cast(pa.date32(), safe=False)
    if pa.types.is_integer(kind) or pa.types.is_decimal(kind) or pa.types.is_boolean(kind):
        return values
    text = _as_text(values)
    return _shareable(mended(text, pc.match_substring_regex(text, _UNPRINTABLE), _printable))


def spelled(values: pa.Array) -> pa.Array:
    """A plain column as text. A timestamp has only as many parts as it needs."""
    text = values.cast(pa.string())
    return pc.replace_substring_regex(text, r"( 00:00:00)?\.0+$", "") if pa.types.is_timestamp(values.type) else text


def mended(texts: pa.Array, chosen: pa.Array, mend: Callable[[str], str]) -> pa.Array:
    """Applies `mend` to the chosen texts, so that the others need not become Python's."""
    chosen = chosen.fill_null(False)
    if not chosen.true_count:
        return texts
    return pc.replace_with_mask(texts, chosen, pa.array(map(mend, texts.filter(chosen).to_pylist()), pa.string()))


def _as_text(values: pa.Array) -> pa.Array:
    if "string" in str(values.type) and not pa.types.is_nested(values.type):
        return values.cast(pa.string())
    cells = values.to_pylist()
    if pa.types.is_nested(values.type):
        texts = (None if cell is None else json.dumps(cell, ensure_ascii=False, default=_leaf) for cell in cells)
    else:
        texts = (None if cell is None else _leaf(cell) for cell in cells)
    return pa.array(texts, pa.string())


def _leaf(value: object) -> str:
    return value.hex() if isinstance(value, bytes) else str(value)


def _printable(text: str) -> str:
    """Keeps the line breaks, which a cell can hold."""
    lines = text.replace("\ufffe", " ").replace("\uffff", " ").splitlines()
    return "\n".join(CONTROL.sub(" ", line) for line in lines)


def _shareable(texts: pa.Array) -> pa.Array:
    """Without a URL's user and password, and short enough for a cell."""
    if pc.any(pc.match_substring(texts, "@")).as_py():
        texts = pc.replace_substring_regex(texts, _CREDENTIALS, r"\1://")
    return mended(texts, pc.greater_equal(pc.binary_length(texts), LONGEST_CELL), _cut)


def _cut(text: str) -> str:
    """Leaves room for the apostrophe that guards against a formula in CSV."""
    units = text.encode("utf-16-le")
    if len(units) < 2 * LONGEST_CELL:
        return text
    return units[: 2 * (LONGEST_CELL - 2)].decode("utf-16-le", errors="ignore") + "…"
