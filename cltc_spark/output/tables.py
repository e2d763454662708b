"""The columns of the result table and of `rejects`."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa

from cltc_spark.corpus.batch import Batch
from cltc_spark.ingest.date_orders import DATE_TYPE
from cltc_spark.ingest.kept_columns import CarriedColumns
from cltc_spark.models.protocol import Model
from cltc_spark.output.outcomes import Outcome, answer_schema

COMMON = pa.schema([(name, pa.string()) for name in ("id", "source", "url", "title", "lang")])
DOCUMENTS = pa.schema(
    [("text", pa.string()), ("words", pa.list_(pa.string())), ("label", pa.string()), ("pair_id", pa.string())]
)
EXCERPT = pa.field("excerpt", pa.string())  # the start of the text, which is all that a job's blocks keep of it
REJECTS = pa.schema([*((name, pa.string()) for name in ("source", "id", "reason", "role")), ("record", pa.int64())])
_RENAMED = "input_"  # put before a kept column's name where the table has a column of that name


@dataclass(frozen=True)
class Table:
    """A table's own columns, then `date` if the input has dates, and then the kept columns."""

    name: str
    own: pa.Schema
    carried: CarriedColumns

    @classmethod
    def of_results(cls, model: Model | None, carried: CarriedColumns) -> Self:
        if model is None:
            return cls("documents", pa.schema([*COMMON, *DOCUMENTS]), carried)
        return cls(model.table, pa.schema([*COMMON, *answer_schema(model), EXCERPT]), carried)

    @classmethod
    def of_rejects(cls, carried: CarriedColumns) -> Self:
        return cls("rejects", REJECTS, carried)

    @property
    def schema(self) -> pa.Schema:
        kept = (column.with_name(self.kept_names[column.name]) for column in self.carried.kept)
        return pa.schema([*self._fixed, *kept])

    @property
    def kept_names(self) -> dict[str, str]:
        """Each kept column's name in this table. Spark tells no names apart by case."""
        fixed = {column.name.lower() for column in self._fixed}
        taken, names = fixed | {name.lower() for name in self.carried.kept.names}, {}
        for given in self.carried.kept.names:
            names[given] = given
            if given.lower() in fixed:
                while names[given].lower() in taken:
                    names[given] = _RENAMED + names[given]
        return names

    def results(self, outcome: Outcome) -> pa.Table:
        """A row for each accepted record."""
        records, accepted, answers = outcome.batch.records, outcome.accepted, outcome.answers
        if answers is None:
            return self._rows(records.select(self.own.names).take(accepted).columns, outcome.batch, accepted)
        common = records.select(COMMON.names).take(accepted)
        excerpts = records["text"].take(accepted)
        return self._rows([*common.columns, *answers.columns, excerpts], outcome.batch, accepted)

    def rejects(self, outcome: Outcome) -> pa.Table:
        """A row for each rejected record."""
        batch, rejected = outcome.batch, np.flatnonzero(outcome.reasons.is_valid())
        records = batch.records.select(["source", "id", "number"]).take(rejected)
        number, role = np.asarray(records["number"]), pa.repeat(batch.role, len(rejected))
        own = [
            records["source"],
            records["id"],
            outcome.reasons.take(rejected),
            role,
            pa.array(number, mask=number == 0),
        ]
        return self._rows(own, batch, rejected)

    @property
    def _fixed(self) -> list[pa.Field]:
        return [*self.own, pa.field("date", DATE_TYPE)] if self.carried.has_dates else list(self.own)

    def _rows(self, own: Iterable[Any], batch: Batch, places: Any) -> pa.Table:
        carried = [batch.records["date"]] if self.carried.has_dates else []
        for column in self.carried.kept:  # labelled documents keep none
            carried.append(batch.kept[column.name] if batch.kept else pa.nulls(len(batch), column.type))
        return pa.table([*own, *(column.take(places) for column in carried)], schema=self.schema)
