"""The right labels of some documents, and a run's results for just those."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import pyarrow as pa
import pyarrow.compute as pc

from cltc_spark.errors import UserError
from cltc_spark.ingest.listing import Listing
from cltc_spark.readers import formats
from cltc_spark.readers.records import Record, Reject, Schema
from cltc_spark.report.metrics import classification_metrics, clustering_metrics, threshold_metrics
from cltc_spark.storage import Storage

_ANSWER_COLUMNS = {"predictions": ("label", "confidence"), "assignments": ("cluster", "similarity")}


@dataclass(frozen=True)
class Gold:
    labels: dict[str, str]  # by id

    @classmethod
    def read(cls, storage: Storage, listing: Listing, columns: Mapping[str, str]) -> Self:
        labels: dict[str, str] = {}
        for file in listing.files:
            schema = Schema(columns, ("id", "label") if file.folder_label is None else ("id",))
            found: dict[str, str | None] = {}
            for item in formats.read(file.source(storage), schema):
                if isinstance(item, Reject) and formats.is_table(file.path):
                    raise UserError(f"--gold {file.name}, record {item.number}: {item.reason}: mend or remove it")
                if isinstance(item, Record):
                    found.setdefault(item.id or file.name, item.label)
            fallback = None if any(found.values()) else file.folder_label
            for key, given in found.items():
                if label := given or fallback:
                    labels.setdefault(key, label.strip())
        if not labels:
            raise UserError("--gold has no labels: give records with `id` and `label`, or a labelled folder")
        return cls(labels)

    def score(self, storage: Storage, run: str, table: str) -> dict[str, Any]:
        """A gold document without a result counts as wrong."""
        if table not in _ANSWER_COLUMNS:
            raise UserError("the output holds only documents: evaluate a run of classify, cluster or predict")
        wanted, example = pa.array(list(self.labels), pa.string()), None
        answers: dict[str, Any] = {}
        scores: dict[str, float] = {}
        for file in storage.of(run).children(f"{run}/{table}"):
            if file.name.endswith(".parquet"):
                results = storage.read_parquet(file.path, ["id", *_ANSWER_COLUMNS[table]])
                example = results["id"][0].as_py() if results.num_rows else example
                for row in results.filter(pc.is_in(results["id"], wanted)).to_pylist():
                    answers[row["id"]], scores[row["id"]] = (row[name] for name in _ANSWER_COLUMNS[table])
        if not answers:
            raise UserError(
                f"no id in --gold is in the results: gold has ids such as {next(iter(self.labels))!r}, "
                f"and the results such as {example!r}"
            )
        pairs = Counter((label, answers.get(key)) for key, label in self.labels.items())
        if table == "assignments":
            return clustering_metrics(pairs)
        found = [(self.labels[key], answer, scores[key]) for key, answer in answers.items()]
        return classification_metrics(pairs) | {"thresholds": threshold_metrics(found, len(self.labels))}
