"""Labels as people and programs spell them."""

import re
import unicodedata
from collections.abc import Collection

from cltc_spark.errors import UserError

_WHOLE_FLOAT = re.compile(r"(-?[0-9]+)\.0+")  # pandas writes 1.0 in a column that has a gap
_LIST_OF_ONE = re.compile(r"""\[\s*(["'])([^"']+)\1\s*\]""")
_LIST_OF_SEVERAL = re.compile(r"""[\[{].*(,|["']\s+["']).*[\]}]""")
# How pandas, databases, Hive and Excel write a missing value, or an empty list, into a text file.
_NULLS = frozenset({"NaN", "nan", "<NA>", "NULL", "null", "\\N", "#N/A", "[]", "{}"})
_LONGEST_NULL = 8  # with spaces around it
_PERHAPS_MISSING = ("NA", "N/A", "n/a", "None")  # or North America, or a class of its own


def is_null(cell: str) -> bool:
    return len(cell) <= _LONGEST_NULL and cell.strip() in _NULLS


def plain_label(cell: str) -> str:
    """The label as a clean file would have it: 1 for `1.0`, and sports for `['sports']`."""
    if found := _WHOLE_FLOAT.fullmatch(cell.strip()):
        return found[1]
    found = _LIST_OF_ONE.fullmatch(cell.strip())
    return found[2] if found else cell


def label_key(label: str) -> str:
    """Labels with the same key are one label."""
    return unicodedata.normalize("NFKC", plain_label(label)).strip().casefold()


def check_labels(option: str, labels: Collection[str], declared: Collection[str]) -> None:
    """Raises for a label that is probably no class, unless it is among the `declared` ones."""
    certain = set(map(label_key, declared))
    keys = certain | set(map(label_key, labels))
    for label in sorted(label for label in labels if label_key(label) not in certain):
        mend = "If it is a class of its own, rename it or list it in --classes"
        if label in _PERHAPS_MISSING:
            raise UserError(f"{option} has the label {label!r}, which may mean none: empty those cells. {mend}")
        if _joins_classes(label, keys):
            raise UserError(
                f"{option} has the label {label!r}, which joins several, but a document gets one: keep one, or "
                f"repeat the row for each. {mend}"
            )


def _joins_classes(label: str, keys: Collection[str]) -> bool:
    """Names such as "Arts, crafts" have commas too, so there every part must be a class."""
    if _LIST_OF_SEVERAL.fullmatch(label):
        return True
    if len(parts := re.split(r"[;；]|,(?=\S)", label)) > 1 and any(label_key(part) in keys for part in parts):
        return True
    parts = re.split("[,，、|/]", label)
    return len(parts) > 1 and all(label_key(part) in keys for part in parts)
