"""A DataFrame as a corpus, and a model's answers as new columns of a DataFrame."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack

import numpy as np
import pyarrow as pa
from pyspark import StorageLevel
from pyspark.sql import DataFrame
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import StructType

from cltc_spark.corpus.batches import by_role, segmented
from cltc_spark.errors import UserError
from cltc_spark.ingest.blocks import Block
from cltc_spark.ingest.manifests import INPUT
from cltc_spark.ingest.parts import OpenPart, Origin, Part, Placed, partitions_for
from cltc_spark.maths.rows import add
from cltc_spark.models.protocol import Model
from cltc_spark.output.outcomes import answer_schema, outcomes
from cltc_spark.readers.columns import locate_columns
from cltc_spark.readers.records import Schema
from cltc_spark.text.settings import TextSettings

_NAME = "the DataFrame"


def placed_parts(frame: DataFrame, schema: Schema, text: TextSettings, cleanup: ExitStack) -> Placed:
    """Segments the rows once. If the schema needs labels, the rows that have one are the labelled documents."""
    located, cores = _locate(frame, schema), frame.sparkSession.sparkContext.defaultParallelism

    def blocks(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        rows_before = 0
        for batch in batches:
            for role, block in by_role(batch, schema, text, rows_before):
                yield pa.record_batch({"role": [role], "block": [block.to_bytes().to_pybytes()]})
            rows_before += batch.num_rows

    narrow = _numbered(frame).select(*(f"_{position}" for position in located.values())).toDF(*located)
    if narrow.rdd.getNumPartitions() < cores:
        narrow = narrow.repartition(cores)
    made = narrow.mapInArrow(blocks, "role string, block binary").rdd.persist(StorageLevel.DISK_ONLY)
    cleanup.callback(made.unpersist)
    count, size = made.map(lambda row: (1, len(row.block))).fold((0, 0), add)
    partitions = partitions_for(size, count, cores)

    def parts(source: int, rows: Iterable[tuple[str, bytearray]]) -> Iterator[tuple[int, Part]]:
        origins = [Origin(str(source), source, 0, None)]
        for number, (role, block) in enumerate(rows):
            yield (source + number) % partitions, Part(role, bytes(block), origins, slot=source << 32 | number)

    return Placed(made.mapPartitionsWithIndex(parts), partitions)


def with_answers(frame: DataFrame, schema: Schema, model: Model, names: Mapping[str, str]) -> DataFrame:
    """Appends those of the answer's columns, `lang` and `reason` that `names` has, under those names."""
    for name in names.values():
        if name.lower() in map(str.lower, frame.columns):
            raise UserError(f"{_NAME} already has a column {name!r}: rename it, or set output_prefix")
    positions, sent = _locate(frame, schema), frame.sparkSession.sparkContext.broadcast(model)
    fields = [*answer_schema(model), ("lang", "string"), ("reason", "string")]
    added = from_arrow_schema(pa.schema(fields).empty_table().select(list(names)).schema)

    def answer(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            named = batch.select(list(positions.values())).rename_columns(list(positions))
            for start, block in segmented(named, sent.value.text, keep=False):
                for table in _answers_by_row(block, sent.value):
                    own = batch.slice(start, len(table))
                    columns = [*own.columns, *(table[name].combine_chunks() for name in names)]
                    yield pa.record_batch(columns, names=[*own.schema.names, *names])
                    start += len(table)

    numbered = _numbered(frame)
    answered = numbered.mapInArrow(answer, StructType([*numbered.schema.fields, *added.fields]))
    return answered.toDF(*frame.columns, *names.values())


def _answers_by_row(block: Block, model: Model) -> Iterator[pa.Table]:
    """Tables that together have a row for each record, with nulls for a reject."""
    for opened, outcome in outcomes(OpenPart(Part(INPUT, b"", []), block), model):
        assert outcome.answers is not None
        rows = np.full(len(opened.block), -1)
        rows[outcome.places] = np.arange(len(outcome.places))
        table = outcome.answers.take(pa.array(rows, mask=rows < 0))
        yield table.append_column("lang", opened.block.records["lang"]).append_column("reason", outcome.reasons)


def _locate(frame: DataFrame, schema: Schema) -> dict[str, int]:
    """Ids are not read, as every row is answered where it stands."""
    unread = {"id", "url"} if "label" in schema.needs else {"id", "url", "label"}
    try:
        located = locate_columns(_NAME, frame.columns, schema)
    except UserError as error:  # it names the command's options
        raise UserError(re.sub(r"--([a-z-]+)", lambda found: found[1].replace("-", "_"), str(error))) from None
    return {field: position for field, position in located.items() if field not in unread}


def _numbered(frame: DataFrame) -> DataFrame:
    """Users' column names may repeat or hold dots, which Spark would misread."""
    return frame.toDF(*(f"_{position}" for position in range(len(frame.columns))))
