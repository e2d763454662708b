"""A block in one run: where its records came from, and what the other blocks make of them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pyspark import RDD

from cltc_spark.engine.workers import freeze_gc
from cltc_spark.ingest.blocks import Block
from cltc_spark.ingest.manifests import LABELLED
from cltc_spark.storage import Storage, is_local

NO_LABEL = "no label"
_PARTITION_BYTES = 256 << 20


def partitions_for(block_bytes: int, blocks: int, cores: int) -> int:
    """Few partitions are best, as each returns statistics of its own in every pass."""
    waves = -(-block_bytes // (cores * _PARTITION_BYTES))
    return max(1, min(cores * waves, blocks))


class Verdict(IntEnum):
    ORIGINAL = 0
    COPY = 1  # gets an answer, but is not trained on
    REPEATED_ID = 2
    SUPERSEDED = 3


class Origin(NamedTuple):
    source: str
    rank: int  # in source order
    lines_before: int
    label: str | None


@dataclass(frozen=True)
class Part:
    role: str
    content: str | bytes  # a stored block's path, or the block
    origins: list[Origin]
    first_piece: int = 0
    storage: Storage = field(default_factory=Storage)
    slot: int = 0  # its own among the parts of a partition, and their order
    verdicts: tuple[NDArray[np.int32], NDArray[np.uint8]] | None = None  # the rows that are not ORIGINAL

    def fetched(self) -> Self:
        """A remote block comes along, to be cached by Spark. A local one is mapped from disk in each pass."""
        if isinstance(self.content, bytes) or is_local(self.content):
            return self
        return replace(self, content=self.storage.read_bytes(self.content))

    def open(self) -> "OpenPart":
        freeze_gc()
        data = self.content if isinstance(self.content, bytes) else self.storage.of(self.content).read(self.content)
        return OpenPart(self, Block.from_bytes(data))


@dataclass(frozen=True)
class Placed:
    parts: RDD[tuple[int, Part]]  # each with the partition that it is to be in
    partitions: int


@dataclass(frozen=True)
class OpenPart:
    part: Part
    block: Block

    def verdicts(self) -> NDArray[np.uint8]:
        verdicts = np.zeros(len(self.block), np.uint8)
        if self.part.verdicts is not None:
            verdicts[self.part.verdicts[0]] = self.part.verdicts[1]
        return verdicts

    def slices(self, size: int) -> Iterator["OpenPart"]:
        """The records in runs of at most `size`."""
        if len(self.block) <= size:
            yield self
            return
        block, verdicts = self.block, self.verdicts()
        for start in range(0, len(block), size):
            run = slice(start, start + size)
            judged = np.flatnonzero(verdicts[run]).astype(np.int32)
            part = replace(self.part, verdicts=(judged, verdicts[run][judged]))
            yield OpenPart(part, Block(block.records[run], block.words, block.counts[run]))

    def sources(self) -> pa.Array:
        return self._of_origin("source", pa.string())

    def ranks(self) -> NDArray[np.int64]:
        return np.asarray(self._of_origin("rank", pa.int64()))

    def numbers(self) -> NDArray[np.int64]:
        """Each record's line or row in its file; 0 for a whole file."""
        within = np.asarray(self.block.records["number"])
        return np.where(within > 0, within + np.asarray(self._of_origin("lines_before", pa.int64())), 0)

    def ids(self) -> pa.ChunkedArray:
        given = self.block.records["id"]
        if not given.null_count:
            return given
        numbers, sources = self.numbers(), self.sources()
        numbered = pc.binary_join_element_wise(sources, pa.array(numbers).cast(pa.string()), "#")
        return pc.coalesce(given, pc.if_else(numbers > 0, numbered, sources))

    def labels(self) -> pa.ChunkedArray:
        return pc.utf8_trim_whitespace(pc.coalesce(self.block.records["label"], self._of_origin("label", pa.string())))

    def faults(self) -> pa.ChunkedArray:
        """Why each record cannot be used, whatever the other records are; null if it can."""
        reasons = self.block.records["reason"]
        if self.part.role != LABELLED:
            return reasons
        return pc.coalesce(reasons, pc.if_else(self.labels().is_null(), NO_LABEL, pa.scalar(None, pa.string())))

    def _of_origin(self, name: str, kind: pa.DataType) -> pa.Array:
        values = pa.array([getattr(origin, name) for origin in self.part.origins], kind)
        return values.take(np.asarray(self.block.records["piece"]) - self.part.first_piece)
