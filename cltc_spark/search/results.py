"""A finished run's results beside their word counts, read one row group at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from cltc_spark.export.stored_table import StoredTable
from cltc_spark.ingest.blocks import Block, is_intact
from cltc_spark.output.origins import Origin, load_origins


class Group(NamedTuple):
    results: pa.Table
    origin: Origin


@dataclass(frozen=True)
class Results:
    table: StoredTable
    run: str  # its folder
    blocks: str  # the output's folder of them

    def groups(self, columns: Sequence[str]) -> Iterator[Group]:
        """Always in the same order. It raises `ArrowInvalid` if a file of results is not as its run wrote it."""
        storage = self.table.storage
        for path in self.table.files:
            origins = load_origins(storage, self.run, path.rpartition("/")[2])
            with storage.of(path).open(path) as stream:
                file = pq.ParquetFile(stream, pre_buffer=False)
                sizes = [file.metadata.row_group(number).num_rows for number in range(file.num_row_groups)]
                if sizes != [len(origin.rows) for origin in origins]:
                    raise pa.ArrowInvalid(f"{path} was rewritten")
                for number, origin in enumerate(origins):
                    yield Group(file.read_row_group(number, columns, use_threads=False), origin)

    def block(self, name: str | None) -> Block:
        path = f"{self.blocks}/{name}"
        data = self.table.storage.of(path).read(path)
        if not is_intact(str(name), data):
            raise pa.ArrowInvalid(f"{path} does not match its hash")
        return Block.from_bytes(data)
