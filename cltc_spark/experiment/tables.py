"""The schemas of the result tables, and queries on their rows."""

import statistics
from collections import defaultdict
from typing import Any

import pyarrow as pa

from cltc_spark.experiment.tasks import Results


def _columns(kind: pa.DataType, names: str) -> list[tuple[str, pa.DataType]]:
    return [(name, kind) for name in names.split()]


# The columns that identify a trial but for its split.
_CONDITION = [*_columns(pa.string(), "source target method"), *_columns(pa.float64(), "training_share input_share")]
_CONVERGENCE = [("rounds", pa.int32()), ("converged", pa.bool_())]
SCHEMAS = {
    "classification": pa.schema(
        [
            *_CONDITION,
            ("splits", pa.int32()),
            *_columns(pa.float64(), "training_documents input_documents micro_f1 micro_f1_sd macro_f1 macro_f1_sd"),
        ]
    ),
    "trials": pa.schema(
        [
            *_CONDITION,
            *_columns(pa.int32(), "split training_documents input_documents unanswered"),
            *_columns(pa.float64(), "micro_f1 macro_f1"),
            *_CONVERGENCE,
        ]
    ),
    "clustering": pa.schema(
        [
            ("method", pa.string()),
            *_columns(pa.int32(), "top_words dimensions dimensions_used documents unanswered"),
            *_columns(pa.float64(), "precision recall f_measure nmi language_nmi"),
            *_CONVERGENCE,
        ]
    ),
}


def averaged(trials: Results) -> Results:
    """The `classification` table: means and sample standard deviations over the splits. One split has no deviation."""
    keys = [name for name, _ in _CONDITION]
    by_condition: dict[tuple[object, ...], Results] = defaultdict(list)
    for trial in trials:
        by_condition[tuple(trial[key] for key in keys)].append(trial)
    means = []
    for condition, splits in by_condition.items():
        mean = dict(zip(keys, condition, strict=True)) | {"splits": len(splits)}
        for name in ("training_documents", "input_documents", "micro_f1", "macro_f1"):
            mean[name] = statistics.fmean(trial[name] for trial in splits)
        for name in ("micro_f1", "macro_f1"):
            mean[f"{name}_sd"] = statistics.stdev(trial[name] for trial in splits) if len(splits) > 1 else None
        means.append(mean)
    return means


def select(results: Results, **wanted: object) -> Results:
    """The rows that have the wanted value in each named column."""
    return [row for row in results if all(row[name] == value for name, value in wanted.items())]


def distinct(results: Results, name: str) -> list[Any]:
    """A column's values, without repeats, in order of first appearance."""
    return list(dict.fromkeys(row[name] for row in results))
