"""Sorts rows that need not fit in memory. Only their keys are held at once."""

import contextlib
import math
import tempfile
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

MOST_SORTED_ROWS = 10_000_000  # whose keys take about 1 GB, with ids of 80 characters
_BUCKET_ROWS, _BUCKET_BYTES = 50_000, 16 << 20  # the bytes are Parquet's, and grow severalfold in memory
_MOST_BUCKETS = 200  # each is an open file, and macOS allows 256
_BATCH_ROWS = 5000
_COMPRESSED = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)

Order = Sequence[tuple[str, str]]  # columns, each "ascending" or "descending"


def ranks_of(keys: Iterable[pa.Table], order: Order) -> NDArray[np.intp]:
    """Each row's place in the order."""
    ranked = np.asarray(pc.sort_indices(pa.concat_tables(keys), order))
    ranks = np.empty(len(ranked), np.intp)
    ranks[ranked] = np.arange(len(ranked))
    return ranks


def in_order(batches: Iterable[pa.Table], ranks: NDArray[np.intp], stored_bytes: int) -> Iterator[pa.Table]:
    """A bucket sort: the rows go into temporary files by their ranks, and each file is then sorted in memory."""
    buckets = min(_MOST_BUCKETS, math.ceil(max(len(ranks) / _BUCKET_ROWS, stored_bytes / _BUCKET_BYTES, 1)))
    bucket_rows = max(1, math.ceil(len(ranks) / buckets))
    with contextlib.ExitStack() as stack:
        files = [stack.enter_context(tempfile.TemporaryFile()) for _ in range(math.ceil(len(ranks) / bucket_rows))]
        writers: list[pa.ipc.RecordBatchStreamWriter] = []
        done = 0
        for rows in batches:
            own, done = ranks[done : done + len(rows)], done + len(rows)
            rows = rows.add_column(0, "rank", pa.array(own))
            writers = writers or [pa.ipc.new_stream(file, rows.schema, options=_COMPRESSED) for file in files]
            for bucket in np.unique(own // bucket_rows):
                writers[bucket].write_table(rows.filter(own // bucket_rows == bucket))
        for file, writer in zip(files, writers, strict=True):
            writer.close()
            file.seek(0)
            rows = pa.ipc.open_stream(file).read_all()
            rows = rows.remove_column(0).take(pc.sort_indices(rows[0]))
            file.close()  # frees its space on the disk
            yield from (rows.slice(start, _BATCH_ROWS) for start in range(0, len(rows), _BATCH_ROWS))
