"""A whole table in one JSON object, as pandas and web APIs write it."""

from collections.abc import Iterator
from typing import Any

from cltc_spark.errors import UserError
from cltc_spark.phrases import listed
from cltc_spark.readers.columns import match_columns, missing_field
from cltc_spark.readers.records import Schema

Row = dict[str, Any]

_WRAPPER_DEPTH = 3
_LONGEST_NOTE = 200  # characters. A longer string beside an array may be an article, and the array its comments
_MOST_LABELS = 10  # of one record. A longer list of them is a column


def rows_of(file: str, whole: Row, schema: Schema) -> list[Any] | None:
    """The rows that an object holds, or None if it is itself a row."""
    if is_row(whole, schema):
        return _column_wise(whole, schema) or _parallel_lists(whole, schema)
    return _split(whole, schema) or _index_wise(whole, schema) or _wrapped(file, whole, schema)


def is_row(row: Any, schema: Schema) -> bool:
    return isinstance(row, dict) and not missing_field(match_columns(list(row), schema), schema)


def _all_are(kind: type, values: Any) -> bool:
    return all(isinstance(value, kind) for value in values)


def _column_wise(whole: Row, schema: Schema) -> list[Row] | None:
    if not _all_are(dict, whole.values()):
        return None
    index = list(dict.fromkeys(key for column in whole.values() for key in column))
    return _with_ids(
        [{name: cells[key] for name, cells in whole.items() if key in cells} for key in index], index, schema
    )


def _parallel_lists(whole: Row, schema: Schema) -> list[Row] | None:
    """A lone list is a record's paragraphs, and so is a list beside single values, unless ids or labels run with it."""
    columns = {name: cells for name, cells in whole.items() if isinstance(cells, list)}
    lengths = {len(cells) for cells in columns.values()}
    if len(columns) < 2 or len(lengths) > 1:
        return None
    fields = match_columns(list(columns), schema)
    runs_with_text = "id" in fields or ("label" in fields and max(lengths) > _MOST_LABELS)
    if fields.keys().isdisjoint(("id", "label")) and max(lengths) <= _MOST_LABELS:  # such as paragraphs and tags
        return None
    if len(columns) < len(whole) and not (runs_with_text and is_row(columns, schema)):
        return None
    return [whole | dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]


def _split(whole: Row, schema: Schema) -> list[Row] | None:
    names, data, index = whole.get("columns"), whole.get("data"), whole.get("index")
    if not (isinstance(names, list) and isinstance(data, list)):
        return None
    if not all(isinstance(cells, list) and len(cells) == len(names) for cells in data):
        return None
    rows = [dict(zip(map(str, names), cells, strict=True)) for cells in data]
    return _with_ids(rows, index, schema) if isinstance(index, list) and len(index) == len(rows) else rows


def _wrapped(file: str, whole: Row, schema: Schema) -> list[Any] | None:
    values = dict(_nested_values(whole))
    arrays = {
        path: value
        for path, value in values.items()
        if isinstance(value, list) and any(isinstance(row, dict) for row in value)
    }
    tables = [path for path, rows in arrays.items() if any(is_row(row, schema) for row in rows)]
    if not arrays:
        return None
    texts = [path for path, value in values.items() if isinstance(value, str) and len(value) > _LONGEST_NOTE]
    if not tables:  # the message about the missing column should list the rows' keys
        return None if texts else max(arrays.values(), key=lambda rows: len(str(rows)))
    if len(tables) > 1 or texts:
        raise UserError(
            f"{file} is one JSON object with texts in several places ({listed([repr(p) for p in texts + tables], 5)}): "
            "save the records that you want as JSON Lines" + (", or name the text with --text-column" if texts else "")
        )
    return arrays[tables[0]]


def _nested_values(whole: Row, depth: int = _WRAPPER_DEPTH) -> Iterator[tuple[str, Any]]:
    for key, value in whole.items():
        if isinstance(value, dict) and depth:
            yield from ((f"{key}.{path}", inner) for path, inner in _nested_values(value, depth - 1))
        else:
            yield key, value


def _index_wise(whole: Row, schema: Schema) -> list[Row] | None:
    rows = list(whole.values())
    if not _all_are(dict, rows):
        return None
    is_table = all(map(str.isdigit, whole)) or sum(is_row(row, schema) for row in rows) > 1
    return _with_ids(rows, list(whole), schema) if is_table else None


def _with_ids(rows: list[Row], index: list[Any], schema: Schema) -> list[Row]:
    """The index gives the ids of a table that has none, unless it only counts the rows."""
    names = list({name for row in rows for name in row})
    if "id" in match_columns(names, schema) or all(str(key) == str(at) for at, key in enumerate(index)):
        return rows
    return [{"id": key} | row for key, row in zip(index, rows, strict=True)]
