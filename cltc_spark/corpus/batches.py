"""A DataFrame's Arrow batches as blocks. A batch's columns have the names of the fields that they hold."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cltc_spark.corpus.recent import RecentBlocks
from cltc_spark.ingest.blocks import Block
from cltc_spark.ingest.manifests import INPUT, LABELLED
from cltc_spark.ingest.segmenting import segment
from cltc_spark.maths.tables import with_columns
from cltc_spark.readers.columns import to_record
from cltc_spark.readers.records import Record, Reject, Schema
from cltc_spark.text.settings import TextSettings

TEXT_FIELDS = ("text", "html", "title", "lang")  # all that a row's words depend on


def segmented(batch: pa.RecordBatch, text: TextSettings, *, keep: bool) -> Iterator[tuple[int, Block]]:
    """Blocks with the number of their first row. Together they have every row, in order."""
    batch = batch.select([name for name in TEXT_FIELDS if name in batch.schema.names])
    recent, done = RecentBlocks(batch, text), 0
    while done < len(batch) and (found := recent.find(done)) is not None:
        yield done, found
        done += len(found)
    for block in segment(((0, item) for item in _items(batch[done:], Schema())), text):
        if keep:
            recent.keep(done, block)
        yield done, block
        done += len(block)


def by_role(batch: pa.RecordBatch, schema: Schema, text: TextSettings, rows_before: int) -> Iterator[tuple[str, Block]]:
    """The rows that have a label are the labelled documents."""
    others = batch.select([name for name in batch.schema.names if name not in TEXT_FIELDS])
    for start, block in segmented(batch, text, keep=True):
        block = _with_fields(block, others[start : start + len(block)], schema, rows_before + start)
        has_label = np.asarray(block.records["label"].is_valid())
        for role, chosen in ((LABELLED, has_label), (INPUT, ~has_label)):
            if chosen.any():
                yield role, block if chosen.all() else block.take(np.flatnonzero(chosen))


def _with_fields(block: Block, fields: pa.RecordBatch, schema: Schema, rows_before: int) -> Block:
    records, items = block.records, list(_items(fields, schema))
    columns = {"number": np.arange(len(block)) + rows_before + 1}
    if items:
        for name in ("label", "pair_id", "reason"):
            given = pa.array([getattr(item, name, None) for item in items], pa.string())
            columns[name] = pc.coalesce(records[name].combine_chunks(), given)
    return replace(block, records=with_columns(records, **columns))


def _items(batch: pa.RecordBatch, schema: Schema) -> Iterator[Record | Reject]:
    places = {field: place for place, field in enumerate(batch.schema.names)}
    rows = zip(*(column.to_pylist() for column in batch.columns), strict=True)
    return (to_record(0, row, places, schema) for row in rows)
