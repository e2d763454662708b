"""The rows of a pandas or Spark DataFrame as records. It needs no Spark."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from cltc_spark.errors import UserError
from cltc_spark.readers.columns import cell_text, locate_columns, to_record
from cltc_spark.readers.records import Record, Reject, Schema

FRAME_NAME = "the DataFrame"  # in messages
TEXT_FIELDS = ("text", "html", "title", "lang")  # all that a row's words depend on


def field_positions(names: Sequence[Any], schema: Schema, fields: Collection[str]) -> dict[str, int]:
    """The place among a frame's column names of each of the `fields` that it has."""
    try:
        positions = locate_columns(FRAME_NAME, list(map(str, names)), schema)
    except UserError as error:
        raise with_keywords(error) from None
    return {field: position for field, position in positions.items() if field in fields}


def with_keywords(error: UserError) -> UserError:
    """The same message with `text_column` for `--text-column`, and so on."""
    return UserError(re.sub(r"--([a-z-]+)", lambda found: found[1].replace("-", "_"), str(error)))


def records_of(cells: Mapping[str, Sequence[Any]], schema: Schema) -> Iterator[Record | Reject]:
    """`cells` has each field's column."""
    places = {field: place for place, field in enumerate(cells)}
    return (to_record(0, row, places, schema) for row in zip(*cells.values(), strict=True))


def text_of(cell: Any) -> str | None:
    """A cell of pandas or NumPy as a file would spell it. A lone surrogate, which Arrow refuses, becomes `?`."""
    if type(cell) is not str:
        cell = cell.tolist() if hasattr(cell, "tolist") else cell
        if cell is None or (pd.api.types.is_scalar(cell) and pd.isna(cell)):
            return None
        cell = cell_text(cell)
    return str(cell if cell.isascii() else cell.encode(errors="replace").decode())
