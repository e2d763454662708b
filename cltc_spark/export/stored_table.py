"""A table of a finished run, read in batches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import pyarrow as pa
import pyarrow.parquet as pq

from cltc_spark.errors import UserError
from cltc_spark.storage import Storage

_BATCH_ROWS = 5000
_READ_BUFFER = 1 << 20  # without one, Parquet reads a whole row group at once


@dataclass(frozen=True)
class StoredTable:
    storage: Storage
    files: list[str]
    schema: pa.Schema
    rows: int
    size: int  # of the files, in bytes

    @classmethod
    def open(cls, storage: Storage, folder: str, rows: int) -> Self:
        """`rows` is the count in the run record, which shows whether a copy of the table is whole."""
        entries = sorted(entry for entry in storage.of(folder).children(folder) if entry.name.endswith(".parquet"))
        entries = [entry for entry in entries if not entry.name.startswith(".")]
        footers = []
        for entry in entries:
            with storage.of(folder).open(entry.path) as stream:
                try:
                    file = pq.ParquetFile(stream, pre_buffer=False)
                except pa.ArrowInvalid:
                    raise UserError(f"{entry.path} is damaged: copy the output again, or rerun its job") from None
                footers.append((file.schema_arrow, file.metadata.num_rows))
        found = sum(count for _, count in footers)
        if not footers or found != rows:
            raise UserError(f"{folder} has {found:,} of its {rows:,} rows: copy the output again, or rerun its job")
        return cls(storage, [entry.path for entry in entries], footers[0][0], rows, sum(one.size for one in entries))

    def batches(self, columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
        """Always in the same order."""
        for path in self.files:
            with self.storage.of(path).open(path) as stream:
                file = pq.ParquetFile(stream, pre_buffer=False, buffer_size=_READ_BUFFER)
                for batch in file.iter_batches(_BATCH_ROWS, columns=columns, use_threads=False):
                    yield pa.Table.from_batches([batch])

    def columns_after(self, name: str) -> list[str]:
        """Empty if there is no column of that name."""
        names: list[str] = self.schema.names
        return names[names.index(name) + 1 :] if name in names else []
