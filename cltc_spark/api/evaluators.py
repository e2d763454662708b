"""Spark ML evaluators that score the stages' answers as `cltc evaluate` does. Spark's own need labels to be numbers."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from pyspark.ml.evaluation import Evaluator
from pyspark.ml.util import DefaultParamsReadable, DefaultParamsWritable
from pyspark.sql import DataFrame

from cltc_spark.api.params import Stage
from cltc_spark.corpus.frame_rows import FRAME_NAME, field_positions, records_of
from cltc_spark.corpus.frames import with_plain_names
from cltc_spark.errors import UserError
from cltc_spark.readers.records import Record, Schema
from cltc_spark.report.metrics import Pairs, classification_metrics, clustering_metrics
from cltc_spark.settings import Options, option
from cltc_spark.text.labels import label_key


@dataclass(frozen=True, kw_only=True)
class _ClassifierScoring(Options):
    label_column: str = option("the column of right labels", "label")
    prediction_column: str = option("the column of answers", "prediction")
    metric: str = option("the score", "macro_f1", choices=("macro_f1", "micro_f1", "accuracy"))


@dataclass(frozen=True, kw_only=True)
class _ClustererScoring(_ClassifierScoring):
    prediction_column: str = option("the column of answers", "cluster")
    metric: str = option("the score", "f_measure", choices=("f_measure", "nmi", "ari"))


class _Scorer(Stage, Evaluator, DefaultParamsWritable, DefaultParamsReadable[Any]):
    def _pairs(self, frame: DataFrame) -> Pairs:
        """Labels are read as `fit` reads them. Only the count of each distinct pair reaches the driver."""
        options: _ClassifierScoring = self._options()
        schema = Schema({"label": options.label_column}, ("label",))
        label = field_positions(frame.columns, schema, ["label"])["label"]
        names, wanted = [name.lower() for name in frame.columns], options.prediction_column
        if wanted.lower() not in names:
            raise UserError(f"{FRAME_NAME} has no column {wanted!r}: transform it first, or set prediction_column")
        counted = with_plain_names(frame).groupBy(f"_{label}", f"_{names.index(wanted.lower())}").count().collect()
        pairs: Counter[tuple[str, Any]] = Counter()
        records = records_of({"label": [row[0] for row in counted]}, schema)
        for record, (_, answer, count) in zip(records, counted, strict=True):
            if isinstance(record, Record) and record.label is not None:
                pairs[record.label.strip(), answer] += count
        if not pairs:
            raise UserError(f"no row of {FRAME_NAME} has a label in {options.label_column!r}: label more of them")
        return pairs


class CrossLanguageClassifierEvaluator(_Scorer, options=_ClassifierScoring):
    """`macro_f1`, `micro_f1` or `accuracy`. Rows without a label are left out, and a rejected row counts as wrong."""

    def _evaluate(self, dataset: DataFrame) -> float:
        pairs, metric = self._pairs(dataset), self.getOrDefault("metric")
        if any(not isinstance(answer, str | None) for _, answer in pairs):
            raise UserError("the answers are not text: for clusters, use CrossLanguageClustererEvaluator")
        if metric != "accuracy":
            return float(classification_metrics(pairs)[metric])
        right = (count for (label, answer), count in pairs.items() if answer and label_key(label) == label_key(answer))
        return sum(right) / sum(pairs.values())


class CrossLanguageClustererEvaluator(_Scorer, options=_ClustererScoring):
    """`f_measure`, `nmi` or `ari`. Rows without a label are left out. A rejected row lowers only the F-measure."""

    def _evaluate(self, dataset: DataFrame) -> float:
        pairs = self._pairs(dataset)
        if all(answer is None for _, answer in pairs):
            return 0.0
        return float(clustering_metrics(pairs)[self.getOrDefault("metric")])
