"""Stored blocks as batches.

A block depends only on its own files' bytes. What depends on the run is added here: the files' order, labels from
folders, line numbers across splits, ids that restart, the order of day and month,
 and the types of the kept columns.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark import RDD, SparkContext, StorageLevel

from cltc_spark.corpus.batch import Batch, BatchHandle
from cltc_spark.corpus.partitions import partition_count, partitions_by_size
from cltc_spark.engine.jobs import delivered
from cltc_spark.ingest.blocks import Block
from cltc_spark.ingest.date_orders import DATE_TYPE
from cltc_spark.ingest.kept_columns import typed_column
from cltc_spark.ingest.row_numbers import ID_SEPARATOR
from cltc_spark.ingest.store import Ingested
from cltc_spark.settings import DATE_ORDERS
from cltc_spark.storage import Storage, is_local


class _SplitContext(NamedTuple):
    source: str
    rank: int
    lines_before: int
    folder_label: str | None
    date_order: int
    id_prefix: str | None


@dataclass(frozen=True)
class _BlockLoader:
    role: str
    storage: Storage
    path: str
    size: int
    first_split: int
    splits: list[_SplitContext]  # from `first_split` on
    kept: pa.Schema
    fetched: bytes | None = None

    def __call__(self) -> Batch:
        block = Block.from_bytes(self.fetched or self.storage.of(self.path).read(self.path))
        records, split = block.records, np.asarray(block.records["split"]) - self.first_split
        sources, ranks, lines_before, folder_labels, date_orders, id_prefixes = zip(*self.splits, strict=True)
        source, number = pa.array(sources, pa.string()).take(split), np.asarray(records["number"])
        number = np.where(number > 0, number + np.array(lines_before)[split], 0)
        batch = Batch.of(
            self.role,
            block,
            {column.name: typed_column(block, column.name, column.type) for column in self.kept},
            id=_ids(records["id"], pa.array(id_prefixes, pa.string()).take(split), source, pa.array(number)),
            source=source,
            rank=np.array(ranks)[split],
            number=number,
            label=pc.coalesce(records["label"], pa.array(folder_labels, pa.string()).take(split)),
            date=_dates(records, pa.array(date_orders).take(split)),
        )
        return replace(batch, block=self.path.rpartition("/")[2])


def file_batches(
    spark: SparkContext,
    storage: Storage,
    folder: str,
    roles: Sequence[Ingested],
    partitions: int | None,
    cleanup: ExitStack,
) -> RDD[tuple[int, BatchHandle]]:
    """Gives (partition, handle) pairs, each already in that partition.

    A partition gets an equal part of each role, as most passes take one role.
    """
    by_role = [list(_loaders(storage, folder, ingested)) for ingested in roles]
    total_bytes = sum(loader.size for loaders in by_role for loader in loaders)
    partitions = partitions or partition_count(total_bytes, max(map(len, by_role)), spark.defaultParallelism)
    handles: list[tuple[int, BatchHandle]] = []
    for loaders in by_role:
        chosen = partitions_by_size([loader.size for loader in loaders], partitions)
        for partition, loader in zip(chosen, loaders, strict=True):
            handles.append((partition, BatchHandle(loader.role, len(handles), loader)))
    placed = delivered(spark.parallelize(handles, min(partitions, spark.defaultParallelism)), partitions)
    if is_local(folder):  # its blocks are memory-mapped, which costs less than Spark's cache
        return placed
    fetched = placed.mapValues(_fetched).persist(StorageLevel.DISK_ONLY)
    cleanup.callback(fetched.unpersist)
    return fetched


def _loaders(storage: Storage, folder: str, ingested: Ingested) -> Iterator[_BlockLoader]:
    """In source order."""
    contexts, kept = _contexts(ingested), ingested.carried_columns.kept
    by_manifest = [(one, [contexts[split.path, split.split] for split in one.splits]) for one in ingested.manifests]
    for manifest, splits in sorted(by_manifest, key=lambda pair: (pair[1][0].rank, pair[0].splits[0].split)):
        for block in manifest.blocks:
            own = splits[block.first_split : block.last_split + 1]
            yield _BlockLoader(
                manifest.role, storage, f"{folder}/{block.name}", block.size, block.first_split, own, kept
            )


def _contexts(ingested: Ingested) -> Mapping[tuple[str, int], _SplitContext]:
    """By path and split."""
    contexts = {}
    for rank, (file, splits) in enumerate(ingested.files):
        # Where a file has a column of labels, a blank one is missing, and is not the folder's.
        label = None if any(split.has_label_column for split in splits) else file.folder_label
        name, lines_before = file.name, 0
        order = ingested.date_orders.by_file.get(name, 0)
        for split in splits:
            contexts[file.path, split.split] = _SplitContext(
                name, rank, lines_before, label, order, ingested.id_prefixes.get(name)
            )
            lines_before += split.lines
    return contexts


def _fetched(handle: BatchHandle) -> BatchHandle:
    loader = handle.load
    assert isinstance(loader, _BlockLoader)
    return replace(handle, load=replace(loader, fetched=loader.storage.read_bytes(loader.path)))


def _ids(given: pa.ChunkedArray, prefix: pa.Array, source: pa.Array, number: pa.Array) -> pa.ChunkedArray:
    """A record without an id is `path#number`, or just the path if it is the whole file."""
    if prefix.null_count < len(prefix):
        given = pc.coalesce(pc.binary_join_element_wise(prefix, given, ID_SEPARATOR), given)
    if not given.null_count:
        return given
    numbered = pc.binary_join_element_wise(source, number.cast(pa.string()), "#")
    return pc.coalesce(given, pc.if_else(pc.greater(number, 0), numbered, source))


def _dates(records: pa.Table, order: pa.Array) -> pa.ChunkedArray:
    captured = records["captured"]
    captured = pc.if_else(pc.equal(captured, 0), None, captured).cast(DATE_TYPE)
    if "dates" not in records.column_names:
        return captured
    readings = [pc.list_element(records["dates"], place) for place in range(len(DATE_ORDERS))]
    return pc.coalesce(captured, pc.choose(order, *readings))
