"""Which of a table's columns hold which fields, and how a row becomes a record."""

import datetime
import json
import math
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from cltc_spark.errors import UserError
from cltc_spark.phrases import listed
from cltc_spark.readers.records import FIELDS, Record, Reject, Schema, Untyped
from cltc_spark.readers.streams import TOO_LARGE
from cltc_spark.text.decoding import decode
from cltc_spark.text.labels import is_null, plain_label
from cltc_spark.text.pages import MAX_PAGE_BYTES

CONTENT = ("text", "html")
KEPT = "kept:"  # put before the name of a kept column, it makes a field of it
_COLUMNS_SHOWN = 20


class MissingColumn(UserError):
    def __init__(self, message: str, field: str = "", names: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.field, self.names = field, list(names)  # the names that the header has


def match_columns(names: Sequence[str], schema: Schema) -> dict[str, list[int]]:
    """For each field that the table has, the positions of the columns that answer to its name."""
    folded = [folded_name(name) for name in names]
    content_is_mapped = any(field in schema.columns for field in CONTENT)
    matches = {}
    for field in (*FIELDS, *(KEPT + name for name in schema.kept)):
        mapped = schema.columns.get(field) if field in FIELDS else field.removeprefix(KEPT)
        if field in CONTENT and content_is_mapped and mapped is None:
            continue
        wanted = folded_name(mapped or field)
        exact = [at for at, name in enumerate(names) if name == mapped]
        if positions := exact or [at for at, name in enumerate(folded) if name == wanted]:
            matches[field] = positions
    return matches


def missing_field(matches: Mapping[str, object], schema: Schema) -> str | None:
    needed = [*schema.columns, *(need for need in schema.needs if need != "content")]
    if "content" in schema.needs and "html" not in matches and "html" not in schema.columns:
        needed.insert(0, "text")
    return next((field for field in needed if field not in matches), None)


def locate_columns(file: str, names: Sequence[str], schema: Schema) -> dict[str, int]:
    """Each field's position among `names`."""
    matches = match_columns(names, schema)
    if field := missing_field(matches, schema):
        if field in schema.columns:
            problem, mend = f"has no column {schema.columns[field]!r}", f"give one of them to {option_of(field)}"
        elif field.startswith(KEPT):
            problem, mend = f"has no column {field.removeprefix(KEPT)!r}", "give one of them"
        else:
            options = " or ".join(map(option_of, CONTENT if field == "text" else [field]))
            problem, mend = f"has no {field!r} column", f"name the right one with {options}"
        raise MissingColumn(
            f"{file} {problem} (columns found: {_listed(names)}): {schema.advice or mend}", field, names
        )
    for field, positions in matches.items():
        if len(positions) > 1:
            mend = schema.advice or f"rename one, or give the exact name to {option_of(field)}"
            field = field.replace(KEPT, "column ")
            raise UserError(
                f"{file} has {len(positions)} columns that could be the {field} (columns found: {_listed(names)}): "
                f"{mend}"
            )
    return {field: positions[0] for field, positions in matches.items()}


def to_record(
    number: int, row: Any, columns: Mapping[str, Any], schema: Schema, *, is_typed: bool = True
) -> Record | Reject:
    """`columns` gives each field's key or position in `row`. A row that is not typed has only text, as in CSV."""
    fields: dict[str, Any] = {}
    kept = {}
    problem = None
    for field, key in columns.items():
        value = row[key]
        if field not in FIELDS:
            kept[field.removeprefix(KEPT)] = value if is_typed else Untyped(value)
            continue
        if type(value) is not str:
            if isinstance(value, list | dict) and value:
                problem = problem or _nested_problem(field, value, schema)
            value = cell_text(value)
        if len(value) > MAX_PAGE_BYTES:
            problem = TOO_LARGE
        elif value and not value.isspace() and (field == "id" or not is_null(value)):
            fields[field] = plain_label(value) if field in ("label", "pair_id") else value
    if problem:
        return Reject(number, problem, fields.get("id"), kept=kept or None)
    return Record(number, **fields, kept=kept or None)


def cell_text(value: object) -> str:
    """A typed cell as the same table would spell it in CSV, so that ids and labels agree across formats."""
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float() | Decimal() if not math.isfinite(value):
            return ""
        case float() | Decimal() if value == int(value):
            return str(int(value))
        case bytes():
            return decode(value)
        case datetime.datetime() if value.time() == datetime.time.min:
            return value.date().isoformat()
        case list():
            return "\n".join(map(cell_text, value))
        case dict():
            return json.dumps(value, ensure_ascii=False, default=str) if value else ""
    return str(value)


def _nested_problem(field: str, value: list[Any] | dict[Any, Any], schema: Schema) -> str | None:
    is_flat = isinstance(value, list) and not any(isinstance(part, list | dict) for part in value)
    if field in CONTENT and not is_flat:  # a flat list is paragraphs
        return "text is not a string"
    if field == "label" and "label" in schema.needs and not (is_flat and len(value) == 1):
        return "label is not a single value"
    return None


def folded_name(name: str) -> str:
    """The same for every spelling of a column's name, such as "Pair ID" and "pair_id"."""
    return "_".join(name.replace("\ufeff", "").replace("-", " ").casefold().split())


def option_of(field: str) -> str:
    return "--keep-columns" if field.startswith(KEPT) else f"--{field.replace('_', '-')}-column"


def _listed(names: Sequence[str]) -> str:
    shown = [" ".join(name.split())[:40] for name in names if name.strip()]
    return listed(shown, _COLUMNS_SHOWN) or "none"
