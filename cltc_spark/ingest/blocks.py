"""A block: a few thousand segmented records, with its own word list. It depends on no other file."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa
import xxhash
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.errors import check_format
from cltc_spark.readers.columns import CONTENT
from cltc_spark.readers.records import FIELDS

FORMAT_VERSION = 2

RECORDS_SCHEMA = pa.schema(
    [
        ("split", pa.int32()),  # the place of the record's file split in the manifest
        ("number", pa.int64()),  # its line or row, as the reader counted
        *((name, pa.string()) for name in FIELDS if name not in CONTENT),
        ("captured", pa.int64()),
        ("text", pa.string()),  # only its start, unless the job is `ingest`
        ("reason", pa.string()),  # why the record is rejected, if it is
    ]
)


@dataclass(frozen=True)
class Block:
    records: pa.Table  # RECORDS_SCHEMA and `fingerprint`; with some options also `words`, `opening`, `kept` and `dates`
    words: pa.Table  # WORDS_SCHEMA
    counts: sparse.csr_array  # records × words, uint16

    def __len__(self) -> int:
        return int(self.records.num_rows)

    def take(self, rows: NDArray[Any]) -> Self:
        counts = self.counts[rows]
        used = np.unique(counts.indices)
        return type(self)(self.records.take(rows), self.words.take(used), counts[:, used])

    def to_bytes(self) -> pa.Buffer:
        """An Arrow file of one row, whose cells are the block's parts, so that all are read without copying."""
        parts = {
            "records": self.records.combine_chunks().to_struct_array(),
            "words": self.words.combine_chunks().to_struct_array(),
            "starts": pa.array(self.counts.indptr.astype(np.int32, copy=False)),
            "columns": pa.array(self.counts.indices.astype(np.int32, copy=False)),
            "counts": pa.array(self.counts.data),
        }
        cells = {name: _one_cell(part) for name, part in parts.items()}
        batch = pa.record_batch(cells, metadata={"format_version": str(FORMAT_VERSION)})
        sink = pa.BufferOutputStream()
        with pa.ipc.new_file(sink, batch.schema) as writer:
            writer.write_batch(batch)
        return sink.getvalue()

    @classmethod
    def from_bytes(cls, data: pa.Buffer | bytes) -> Self:
        batch = pa.ipc.open_file(data).get_batch(0)
        check_format("a stored block", int(batch.schema.metadata[b"format_version"]), FORMAT_VERSION)
        records, words = (
            pa.Table.from_batches([pa.RecordBatch.from_struct_array(batch[name].values)])
            for name in ("records", "words")
        )
        arrays = tuple(batch[name].values.to_numpy() for name in ("counts", "columns", "starts"))
        return cls(records, words, sparse.csr_array(arrays, shape=(records.num_rows, words.num_rows)))


def block_name(stem: str, data: pa.Buffer) -> str:
    """The name ends with the hash of the bytes, so whoever has it can check them."""
    return f"{stem}-{xxhash.xxh3_64_hexdigest(data)}.arrow"


def is_intact(name: str, data: pa.Buffer) -> bool:
    return name == block_name(name.rpartition("-")[0], data)


def _one_cell(values: pa.Array | pa.ChunkedArray) -> pa.Array:
    whole = values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values
    return pa.ListArray.from_arrays([0, len(whole)], whole)
