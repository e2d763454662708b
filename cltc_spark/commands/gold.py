"""The right labels of some documents, and a run's results for just those."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import pyarrow as pa
import pyarrow.compute as pc

from cltc_spark.errors import UserError
from cltc_spark.ingest.headers import has_label_column
from cltc_spark.ingest.listing import Listing
from cltc_spark.ingest.row_numbers import own_id
from cltc_spark.output.record import ANSWER_COLUMNS, RunRecord
from cltc_spark.readers import formats
from cltc_spark.readers.records import Record, Reject, Schema
from cltc_spark.report.metrics import classification_metrics, clustering_metrics, threshold_metrics
from cltc_spark.storage import Storage
from cltc_spark.text.labels import check_labels, label_key


@dataclass(frozen=True)
class Gold:
    labels: dict[tuple[str, str], str]  # by file and id, in source order

    @classmethod
    def read(cls, storage: Storage, listing: Listing, columns: Mapping[str, str]) -> Self:
        labels: dict[tuple[str, str], str] = {}
        for file in listing.files:
            schema = Schema(columns, ("id", "label") if file.folder_label is None else ("id",))
            found: dict[str, str | None] = {}
            for item in formats.read(file.source(storage), schema):
                if isinstance(item, Reject) and file.is_table:
                    raise UserError(f"--gold {file.name}, record {item.number}: {item.reason}: mend or remove it")
                if isinstance(item, Record):
                    found.setdefault(item.id or file.name, item.label)
            has_labels = any(found.values())
            if file.is_table and file.folder_label and not has_labels:
                has_labels = has_label_column(storage, file, columns, refuse_doubt=True)
            for key, given in found.items():
                if label := given if has_labels else file.folder_label:
                    labels[file.name, key] = label.strip()
        if not labels:
            raise UserError("--gold has no labels: give records with `id` and `label`, or a labelled folder")
        return cls(labels)

    def by_id(self) -> dict[str, str]:
        """The labels under every id that their documents may have in the results. The first label of an id wins."""
        return {
            name: label for (file, key), label in reversed(self.labels.items()) for name in (key, own_id(file, key))
        }

    def score(self, storage: Storage, run: str, record: RunRecord) -> dict[str, Any]:
        """A gold document without a result counts as wrong."""
        if record.table not in ANSWER_COLUMNS:
            raise UserError("the output holds only documents: evaluate a run of classify, cluster or predict")
        if record.table == "predictions":
            check_labels("--gold", set(self.labels.values()), record.answers)
        columns = ANSWER_COLUMNS[record.table] + ("reviewed",) * (record.expected_accuracy is not None)
        answers, example = self._answers(storage, f"{run}/{record.table}", *columns)
        # Where the input's files number their own rows, those same files can serve as the gold labels.
        self_numbered = {file for file, key in self.labels if own_id(file, key) in answers}
        labels: dict[str, str] = {}
        numbered_rows = {(key, label) for (file, key), label in self.labels.items() if file in self_numbered}
        for (file, key), label in self.labels.items():
            if file in self_numbered:
                labels[own_id(file, key)] = label
            elif key in answers or (key, label) not in numbered_rows:  # or else a copy's row, which is a repeat
                labels.setdefault(key, label)
        found: list[tuple[Any, ...]] = [(label, *answers[key]) for key, label in labels.items() if key in answers]
        if not found:
            raise UserError(
                f"no id in --gold is in the results: gold has ids such as {next(iter(labels))!r}, "
                f"and the results such as {example!r}"
            )
        pairs = Counter((label, answers[key][0] if key in answers else None) for key, label in labels.items())
        if record.table == "assignments":
            return clustering_metrics(pairs)
        thresholds = threshold_metrics([(label, answer, score) for label, answer, score, *_ in found], len(labels))
        unreviewed = [
            label_key(label) == label_key(answer) for label, answer, _, *reviewed in found if not any(reviewed)
        ]
        accuracy = {"documents": len(unreviewed), "right": sum(unreviewed), "reviewed": len(found) - len(unreviewed)}
        return classification_metrics(pairs) | {"thresholds": thresholds, "accuracy": accuracy}

    def _answers(self, storage: Storage, table: str, *columns: str) -> tuple[dict[str, tuple[Any, ...]], str | None]:
        """The `columns` of each result that a gold row may name, and any one result's id."""
        wanted = pa.array([name for file, key in self.labels for name in (key, own_id(file, key))], pa.string())
        answers, example = {}, None
        for file in storage.of(table).children(table):
            if file.name.endswith(".parquet"):
                results = storage.read_parquet(file.path, ["id", *columns])
                results = results.set_column(0, "id", results["id"].cast(pa.string()))  # a DataFrame's may be numbers
                example = results["id"][0].as_py() if results.num_rows else example
                for row in results.filter(pc.is_in(results["id"], wanted)).to_pylist():
                    answers[row["id"]] = tuple(row[name] for name in columns)
        return answers, example
