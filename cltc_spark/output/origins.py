"""Where each result's word counts lie in the stored blocks, so that `cltc search` needs no copy of them."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa

from cltc_spark.maths.arrays import Integers
from cltc_spark.output.outcomes import Outcome
from cltc_spark.storage import Storage
from cltc_spark.storage.pointer import SEARCH

_SCHEMA = pa.schema([("block", pa.string()), ("rows", pa.list_(pa.int32()))])


class Origin(NamedTuple):
    """Of one row group in a file of results. A block's name is never given to other contents."""

    block: str | None
    rows: Integers

    @classmethod
    def of(cls, outcome: Outcome) -> Self:
        return cls(outcome.batch.block, (outcome.batch.start + outcome.accepted).astype(np.int32))


def save_origins(storage: Storage, run: str, name: str, origins: Sequence[Origin]) -> None:
    """`name` is that of the file of results."""
    table = pa.Table.from_pylist([origin._asdict() for origin in origins], _SCHEMA)
    storage.write_parquet(f"{run}/{SEARCH}/{name}", table)


def load_origins(storage: Storage, run: str, name: str) -> list[Origin]:
    table = storage.read_parquet(f"{run}/{SEARCH}/{name}")
    return [Origin(block.as_py(), np.asarray(rows.values)) for block, rows in zip(*table.columns, strict=True)]
