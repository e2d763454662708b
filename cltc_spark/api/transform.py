"""A model's answers as new columns of a DataFrame."""

from collections.abc import Iterable, Iterator, Mapping

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import StructType

from cltc_spark.classify.model import Classifier
from cltc_spark.corpus.batch import Batch
from cltc_spark.corpus.frame_rows import FRAME_NAME, TEXT_FIELDS, field_positions
from cltc_spark.corpus.frames import segmented, with_fields, with_plain_names
from cltc_spark.errors import UserError
from cltc_spark.ingest.roles import INPUT
from cltc_spark.models.protocol import Model
from cltc_spark.output.outcomes import answers_by_row, row_schema
from cltc_spark.readers.records import Schema


def with_answers(frame: DataFrame, schema: Schema, model: Model, names: Mapping[str, str]) -> DataFrame:
    """Appends those of the answer's columns, `lang` and `reason` that `names` has, under those names."""
    for name in names.values():
        if name.lower() in map(str.lower, frame.columns):
            raise UserError(f"{FRAME_NAME} already has a column {name!r}: rename it, or set output_prefix")
    # Ids matter only where copies of one text were given different labels in a review.
    needs_ids = isinstance(model, Classifier) and model.corrections.by_document
    positions = field_positions(frame.columns, schema, (*TEXT_FIELDS, "id") if needs_ids else TEXT_FIELDS)
    sent, available = frame.sparkSession.sparkContext.broadcast(model), row_schema(model)
    added = from_arrow_schema(pa.schema([available.field(name) for name in names]))

    def answer(tables: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for rows in tables:
            fields = rows.select(list(positions.values())).rename_columns(list(positions))
            for start, block in segmented(fields, sent.value.text, keep=False):
                block = with_fields(block, fields[start : start + len(block)], schema)
                for answers in answers_by_row(Batch.of(INPUT, block), sent.value):
                    own = rows.slice(start, len(answers))
                    columns = [*own.columns, *(answers[name].combine_chunks() for name in names)]
                    yield pa.record_batch(columns, names=[*own.schema.names, *names])
                    start += len(answers)

    plain = with_plain_names(frame)
    answered = plain.mapInArrow(answer, StructType([*plain.schema.fields, *added.fields]))
    return answered.toDF(*frame.columns, *names.values())
