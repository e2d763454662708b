"""The user's own columns in a block.

A column's type is known only when every file has been read. So a block stores the cells without loss, and they are
converted when it is opened.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json as pa_json

from cltc_spark.ingest.blocks import Block
from cltc_spark.readers.columns import cell_text
from cltc_spark.readers.records import Untyped


class CarriedColumns(NamedTuple):
    """What a run's tables have of the input, besides the fields."""

    kept: pa.Schema = pa.schema([])
    has_dates: bool = False
    id_field: pa.Field | None = None  # if the ids are a DataFrame's whole numbers, and not text


def kept_array(rows: Sequence[Mapping[str, Any] | None], names: Sequence[str]) -> pa.StructArray:
    """A block's `kept`: a struct with one member for each name."""
    columns = [_stored_column([row.get(name) if row else None for row in rows]) for name in names]
    return pa.StructArray.from_arrays(columns, list(names))


def typed_column(block: Block, name: str, target: pa.DataType) -> pa.Array:
    """`target` is a type that all of the column's cells fit."""
    variants = block.records["kept"].combine_chunks().field(name).flatten()
    filled = [_converted(variant, target) for variant in variants if variant.null_count < len(variant)]
    if len(filled) > 1:
        return pc.coalesce(*filled)
    return filled[0] if filled else pa.nulls(len(block), target)


def _stored_column(cells: Sequence[Any]) -> pa.StructArray:
    """Variants, of which each cell fills one: an array for each type that Parquet gave, and text for the rest."""
    types = [cell.type if isinstance(cell, pa.Scalar) else None for cell in cells]
    pairs = list(zip(cells, types, strict=True))
    variants = [pa.array([_as_text(cell) if own is None else None for cell, own in pairs], pa.string())]
    for variant in dict.fromkeys(own for own in types if own is not None):
        variants.append(_from_scalars([cell if own == variant else None for cell, own in pairs], variant))
    return pa.StructArray.from_arrays(variants, [str(place) for place in range(len(variants))])


def _from_scalars(cells: Sequence[pa.Scalar | None], kind: pa.DataType) -> pa.Array:
    if not pa.types.is_nested(kind):
        return pa.array(cells, kind)
    null = pa.nulls(1, kind)  # `pa.array` fails on the scalar of a null list, at any depth
    return pa.concat_arrays([null if cell is None else pa.repeat(cell, 1) for cell in cells])


def _converted(values: pa.Array, target: pa.DataType) -> pa.Array:
    if values.type == target:
        return values
    if values.type == pa.string() and pa.types.is_nested(target):
        return _from_json(values, target)
    if target == pa.string() and (pa.types.is_nested(values.type) or "binary" in str(values.type)):
        return pa.array(map(_as_text, values.to_pylist()), target)
    return values.cast(target, safe=False)


def _from_json(texts: pa.Array, target: pa.DataType) -> pa.Array:
    lines = "".join(f'{{"cell":{text}}}\n' for text in texts.fill_null("null").to_pylist()).encode()
    reading = pa_json.ReadOptions(use_threads=False, block_size=len(lines) + 1)
    parsing = pa_json.ParseOptions(explicit_schema=pa.schema([("cell", target)]))
    return pa_json.read_json(pa.BufferReader(lines), reading, parsing)["cell"].combine_chunks()


def _as_text(cell: Any) -> str | None:
    if isinstance(cell, str) and not isinstance(cell, Untyped):
        return cell
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False, default=str)
    text = cell.hex() if isinstance(cell, bytes) else cell_text(cell)
    return text if text.strip() else None
