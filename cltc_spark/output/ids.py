"""Ids are text throughout a job. If a DataFrame's were whole numbers, they are written as numbers again."""

import json

import pyarrow as pa
import pyarrow.compute as pc

from cltc_spark.ingest.roles import LABELLED

_NO_ID = pa.scalar(None, pa.string())


def with_id_type(rows: pa.Table, id_field: pa.Field | None, *, are_rejects: bool = False) -> pa.Table:
    """A row that had no id gets null. A labelled document's id may be of another type, so it moves to `labelled_id`."""
    if id_field is None:
        return rows
    ids = rows["id"]
    if are_rejects:
        is_labelled = pc.equal(rows["role"], LABELLED)
        rows = rows.append_column("labelled_id", pc.if_else(is_labelled, ids, _NO_ID))
        ids = pc.if_else(is_labelled, _NO_ID, ids)
    numbers = pc.if_else(pc.match_substring_regex(ids, r"^-?\d+$"), ids, _NO_ID).cast(id_field.type)
    rows = rows.set_column(rows.column_names.index("id"), "id", numbers)
    if pa.types.is_integer(id_field.type) and (id_field.nullable or are_rejects):
        return rows.replace_schema_metadata(_nullable_in_pandas(id_field.type))
    return rows


def _nullable_in_pandas(integer: pa.DataType) -> dict[str, str]:
    """Without this, pandas reads integers beside a null as floats, and rounds the long ones."""
    nullable = "Int64" if integer == pa.int64() else "UInt64"
    column = {"name": "id", "field_name": "id", "pandas_type": str(integer), "numpy_type": nullable, "metadata": None}
    return {"pandas": json.dumps({"index_columns": [], "columns": [column]})}
