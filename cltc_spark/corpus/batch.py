"""A batch: some thousands of records as every method, writer and Spark ML stage gets them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.engine.workers import freeze_gc
from cltc_spark.ingest.blocks import Block
from cltc_spark.ingest.date_orders import DATE_TYPE
from cltc_spark.ingest.roles import LABELLED

NO_LABEL = "no label"
NO_REASON = pa.scalar(None, pa.string())
_BLOCK_ONLY = ("split", "kept", "dates")


class Status(IntEnum):
    """A record's standing in the corpus. The methods train only on originals."""

    ORIGINAL = 0
    COPY = 1  # has the words of an earlier record, and gets an answer all the same
    NO_WORDS = 2
    FAULTY = 3  # its `reason` says why
    REPEATED_ID = 4
    SUPERSEDED = 5  # by a later capture of its URL


STATUS_REASONS = {Status.NO_WORDS: "no usable words", Status.REPEATED_ID: "repeated id"}  # in `rejects`


@dataclass(frozen=True)
class Batch:
    """`records` has the columns of a block's, and these:

    source   the file; null for a Spark ML stage's rows, as `id` may be
    rank     the place of that file in source order, or the DataFrame's partition
    number   the line or row in the whole file or partition; 0 where the file is the document
    date     from --date-column, or the time of capture
    """

    role: str
    records: pa.Table
    kept: dict[str, pa.Array]  # the user's own columns, with a value for each record
    words: pa.Table
    counts: sparse.csr_array  # records × words
    status: NDArray[np.uint8]  # all ORIGINAL until `duplicates` has settled it
    block: str | None = None  # the name of the stored block that has the records, if one does
    start: int = 0  # the first record's row in it

    @classmethod
    def of(cls, role: str, block: Block, kept: dict[str, pa.Array] | None = None, **columns: Any) -> Self:
        """`columns` replace those of the block's records, or are added to them."""
        records = {"source": pa.nulls(len(block), pa.string()), "date": pa.nulls(len(block), DATE_TYPE)}
        records |= {name: block.records[name] for name in block.records.column_names if name not in _BLOCK_ONLY}
        records |= columns
        records["label"] = pc.utf8_trim_whitespace(records["label"])
        if role == LABELLED:
            unlabelled = pc.if_else(records["label"].is_null(), NO_LABEL, NO_REASON)
            records["reason"] = pc.coalesce(records["reason"], unlabelled)
        return cls(role, pa.table(records), kept or {}, block.words, block.counts, np.zeros(len(block), np.uint8))

    def __len__(self) -> int:
        return len(self.status)

    @property
    def word_keys(self) -> NDArray[np.uint64]:
        return np.asarray(self.words["key"])

    @property
    def has_words(self) -> NDArray[np.bool_]:
        return np.asarray(np.diff(self.counts.indptr) > 0)

    def having(self, *statuses: Status) -> NDArray[np.bool_]:
        return np.array([status in statuses for status in Status])[self.status]

    def slices(self, size: int) -> Iterator[Self]:
        """The records in runs of at most `size`."""
        if len(self) <= size:
            yield self
            return
        for start in range(0, len(self), size):
            run = slice(start, start + size)
            kept = {name: column[run] for name, column in self.kept.items()}
            records, counts, status = self.records[run], self.counts[run], self.status[run]
            yield replace(self, records=records, kept=kept, counts=counts, status=status, start=self.start + start)


@dataclass(frozen=True)
class BatchHandle:
    """What Spark caches in place of a batch. For a block on a local disk that is little more than its path."""

    role: str
    number: int  # unique in the corpus, and the order of a partition's batches
    load: Callable[[], Batch]
    marked: tuple[NDArray[np.int32], NDArray[np.uint8]] | None = (
        None  # the rows that are not ORIGINAL, and their status
    )

    def open(self) -> Batch:
        freeze_gc()
        batch = self.load()
        if self.marked is not None:
            rows, statuses = self.marked
            batch.status[rows] = statuses
        return batch
