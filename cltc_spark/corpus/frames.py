"""A Spark DataFrame's rows as batches."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark import RDD, StorageLevel
from pyspark.sql import Column, DataFrame, functions
from pyspark.sql.types import DoubleType, FloatType

from cltc_spark.corpus.batch import Batch, BatchHandle
from cltc_spark.corpus.frame_cache import FrameCache
from cltc_spark.corpus.frame_rows import FRAME_NAME, TEXT_FIELDS, field_positions, records_of
from cltc_spark.corpus.partitions import partition_count
from cltc_spark.engine.jobs import delivered
from cltc_spark.ingest.blocks import Block
from cltc_spark.ingest.roles import INPUT, LABELLED
from cltc_spark.ingest.segmenting import segment
from cltc_spark.maths.rows import add
from cltc_spark.maths.tables import with_columns
from cltc_spark.readers.records import Record, Reject, Schema
from cltc_spark.text.settings import TextSettings


def frame_batches(
    frame: DataFrame, schema: Schema, text: TextSettings, cleanup: ExitStack, partitions: int | None = None
) -> RDD[tuple[int, BatchHandle]]:
    """Segments the rows once, and gives (partition, handle) pairs, each already in that partition.

    If the schema needs labels, the rows that have one are the labelled documents. Ids are read only if it needs them.
    """
    positions = field_positions(frame.columns, schema, {*TEXT_FIELDS, "pair_id", *schema.needs})
    plain, cores = with_plain_names(frame), frame.sparkSession.sparkContext.defaultParallelism

    def to_blocks(tables: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        rows_before = 0
        for rows in tables:
            for role, block in by_role(rows, schema, text, rows_before):
                yield pa.record_batch({"role": [role], "block": [block.to_bytes().to_pybytes()]})
            rows_before += rows.num_rows

    columns = (text_ids(plain, at, FRAME_NAME) if field == "id" else f"_{at}" for field, at in positions.items())
    fields = plain.select(*columns).toDF(*positions)
    if fields.rdd.getNumPartitions() < cores:
        fields = fields.repartition(cores)
    blocks = fields.mapInArrow(to_blocks, "role string, block binary").rdd.persist(StorageLevel.DISK_ONLY)
    cleanup.callback(blocks.unpersist)
    count, total_bytes = blocks.map(lambda row: (1, len(row.block))).fold((0, 0), add)
    partitions = partitions or partition_count(total_bytes, count, cores)

    def to_handles(rank: int, rows: Iterable[tuple[str, bytearray]]) -> Iterator[tuple[int, BatchHandle]]:
        for place, (role, block) in enumerate(rows):
            number = rank * count + place  # unique, as no partition of the DataFrame has more than `count` blocks
            yield (rank + place) % partitions, BatchHandle(role, number, partial(_load, role, bytes(block), rank))

    return delivered(blocks.mapPartitionsWithIndex(to_handles), partitions)


def text_ids(plain: DataFrame, position: int | None, name: str) -> Column:
    """The ids at that position as text. A row without one gets `name#N`, with a number that no other row has."""
    numbered = functions.concat(functions.lit(f"{name}#"), functions.monotonically_increasing_id())
    if position is None:
        return numbered
    ids = plain[f"_{position}"]
    text = ids.cast("string")
    if isinstance(plain.schema[position].dataType, FloatType | DoubleType):  # 7 for 7.0, as `cell_text` has it
        whole = functions.expr(f"try_cast(_{position} as bigint)")
        text = functions.when(whole == ids, whole.cast("string")).when(~functions.isnan(ids), text)
    return functions.when(functions.trim(text) != "", text).otherwise(numbered)


def with_plain_names(frame: DataFrame) -> DataFrame:
    """_0, _1 and so on. Users' column names may repeat or hold dots, which Spark would misread."""
    return frame.toDF(*(f"_{position}" for position in range(len(frame.columns))))


def segmented(rows: pa.RecordBatch, text: TextSettings, *, keep: bool) -> Iterator[tuple[int, Block]]:
    """Blocks that together have every row, each with its first row's place. Columns are named after their fields."""
    rows = rows.select([name for name in TEXT_FIELDS if name in rows.schema.names])
    cache, done = FrameCache(rows, text), 0
    while done < len(rows) and (found := cache.find(done)) is not None:
        yield done, found
        done += len(found)
    for block in segment(((0, item) for item in _items(rows[done:], Schema())), text):
        if keep:
            cache.keep(done, block)
        yield done, block
        done += len(block)


def by_role(rows: pa.RecordBatch, schema: Schema, text: TextSettings, rows_before: int) -> Iterator[tuple[str, Block]]:
    """The rows that have a label are the labelled documents."""
    for start, block in segmented(rows, text, keep=True):
        block = with_fields(block, rows[start : start + len(block)], schema, rows_before + start)
        has_label = np.asarray(block.records["label"].is_valid())
        for role, chosen in ((LABELLED, has_label), (INPUT, ~has_label)):
            if chosen.any():
                yield role, block if chosen.all() else block.take(np.flatnonzero(chosen))


def _load(role: str, data: bytes, rank: int) -> Batch:
    block = Block.from_bytes(data)
    return Batch.of(role, block, rank=np.full(len(block), rank))


def with_fields(block: Block, rows: pa.RecordBatch, schema: Schema, rows_before: int = 0) -> Block:
    """Adds the fields that the words do not depend on, which the cache leaves out."""
    fields = rows.select([name for name in rows.schema.names if name not in TEXT_FIELDS])
    records, items = block.records, list(_items(fields, schema))
    columns = {"number": np.arange(len(block)) + rows_before + 1}
    if items:
        for name in (*fields.schema.names, "reason"):
            given = pa.array([getattr(item, name, None) for item in items], pa.string())
            columns[name] = pc.coalesce(records[name].combine_chunks(), given)
    return replace(block, records=with_columns(records, **columns))


def _items(rows: pa.RecordBatch, schema: Schema) -> Iterator[Record | Reject]:
    return records_of(rows.to_pydict(), schema)
