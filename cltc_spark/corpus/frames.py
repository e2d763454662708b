"""A DataFrame as a corpus, and a model's answers as new columns of a DataFrame."""

import contextlib
import re
from collections.abc import Iterable, Iterator, Mapping

import numpy as np
import pyarrow as pa
from pyspark import RDD, StorageLevel
from pyspark.sql import DataFrame
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import StructType

from cltc_spark.corpus.answers import answer_schema, decide
from cltc_spark.corpus.models import Model
from cltc_spark.corpus.packs import INPUT, LABELLED
from cltc_spark.corpus.parts import OpenPart, Origin, Part, partitions_for
from cltc_spark.corpus.segmenting import segment
from cltc_spark.errors import UserError
from cltc_spark.maths.rows import add
from cltc_spark.readers.columns import locate_columns, to_record
from cltc_spark.readers.records import Record, Reject, Schema
from cltc_spark.text.settings import TextSettings

_NAME = "the DataFrame"


@contextlib.contextmanager
def parts_of(frame: DataFrame, schema: Schema, text: TextSettings) -> Iterator[RDD[Part]]:
    """Segments the rows once. If the schema needs labels, the rows that have one are the labelled documents."""
    located = _locate(frame, schema)
    positions = {field: place for place, field in enumerate(located)}
    cores = frame.sparkSession.sparkContext.defaultParallelism

    def blocks(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        rows_before = 0
        for batch in batches:
            roles: dict[str, list[tuple[int, Record | Reject]]] = {LABELLED: [], INPUT: []}
            for item in _items(batch, positions, schema, rows_before):
                roles[LABELLED if isinstance(item, Record) and item.label else INPUT].append((0, item))
            for role, items in roles.items():
                for block in segment(items, text):
                    yield pa.record_batch({"role": [role], "block": [block.to_bytes().to_pybytes()]})
            rows_before += batch.num_rows

    def parts(partition: int, rows: Iterable[tuple[str, bytearray]]) -> Iterator[Part]:
        origins = [Origin(str(partition), partition, 0, None)]
        return (Part(role, bytes(block), origins) for role, block in rows)

    narrow = _numbered(frame).select(*(f"_{position}" for position in located.values()))
    if narrow.rdd.getNumPartitions() < cores:
        narrow = narrow.repartition(cores)
    segmented = narrow.mapInArrow(blocks, "role string, block binary").rdd.mapPartitionsWithIndex(parts)
    segmented.persist(StorageLevel.MEMORY_AND_DISK)
    try:
        count, size = segmented.map(lambda part: (1, len(part.content))).fold((0, 0), add)
        yield segmented.coalesce(partitions_for(size, count, cores))
    finally:
        segmented.unpersist()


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
            done = 0
            for block in segment(((0, item) for item in _items(batch, positions, schema, 0)), sent.value.text):
                outcome = decide(OpenPart(Part(INPUT, b"", []), block), sent.value)
                assert outcome.answers is not None
                rows = np.full(len(block), -1)
                rows[outcome.places] = np.arange(len(outcome.places))
                table = outcome.answers.take(pa.array(rows, mask=rows < 0))
                table = table.append_column("lang", block.records["lang"]).append_column("reason", outcome.reasons)
                own = batch.slice(done, len(block))
                columns = [*own.columns, *(table[name].combine_chunks() for name in names)]
                yield pa.record_batch(columns, names=[*own.schema.names, *names])
                done += len(block)

    numbered = _numbered(frame)
    answered = numbered.mapInArrow(answer, StructType([*numbered.schema.fields, *added.fields]))
    return answered.toDF(*frame.columns, *names.values())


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


def _items(
    batch: pa.RecordBatch, positions: Mapping[str, int], schema: Schema, rows_before: int
) -> Iterator[Record | Reject]:
    places = {field: place for place, field in enumerate(positions)}
    rows = zip(*(batch.column(position).to_pylist() for position in positions.values()), strict=True)
    return (to_record(number, row, places, schema) for number, row in enumerate(rows, rows_before + 1))
