"""The result tables."""

import statistics
from collections import defaultdict
from typing import Any

import pyarrow as pa

from cltc_spark.experiment.tasks import Results


def _columns(kind: pa.DataType, names: str) -> list[tuple[str, pa.DataType]]:
    return [(name, kind) for name in names.split()]


_POINT = [*_columns(pa.string(), "source target method"), *_columns(pa.float64(), "training_share input_share")]
_CONVERGENCE = [("rounds", pa.int32()), ("converged", pa.bool_())]
SCHEMAS = {
    "classification": pa.schema(
        [
            *_POINT,
            ("splits", pa.int32()),
            *_columns(pa.float64(), "training_documents input_documents micro_f1 micro_f1_sd macro_f1 macro_f1_sd"),
        ]
    ),
    "trials": pa.schema(
        [
            *_POINT,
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
    """Means and sample standard deviations over the splits. One split has no deviation."""
    names = [name for name, _ in _POINT]
    points: dict[tuple[object, ...], Results] = defaultdict(list)
    for trial in trials:
        points[tuple(trial[name] for name in names)].append(trial)
    means = []
    for point, found in points.items():
        mean = dict(zip(names, point, strict=True)) | {"splits": len(found)}
        for name in ("training_documents", "input_documents", "micro_f1", "macro_f1"):
            mean[name] = statistics.fmean(trial[name] for trial in found)
        for name in ("micro_f1", "macro_f1"):
            mean[f"{name}_sd"] = statistics.stdev(trial[name] for trial in found) if len(found) > 1 else None
        means.append(mean)
    return means


def select(results: Results, **wanted: object) -> Results:
    return [row for row in results if all(row[name] == value for name, value in wanted.items())]


def distinct(results: Results, name: str) -> list[Any]:
    """A column's values, in the order in which they first come."""
    return list(dict.fromkeys(row[name] for row in results))
