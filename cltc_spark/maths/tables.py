"""New values in an Arrow table's columns."""

from typing import Any

import pyarrow as pa


def with_columns(table: pa.Table, **columns: Any) -> pa.Table:
    """Each replaces the column of its name, in that column's place."""
    for name, values in columns.items():
        table = table.set_column(table.schema.get_field_index(name), name, pa.array(values))
    return table
