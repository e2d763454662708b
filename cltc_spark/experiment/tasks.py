"""Hundreds of small fits: one Spark task for each trial, and none for a round of EM."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from pyspark import SparkContext

from cltc_spark.engine.jobs import broadcast, run_each

Trial = TypeVar("Trial")
Results = list[dict[str, Any]]


def run_trials(spark: SparkContext, run: Callable[[Trial], Results], trials: Sequence[Trial]) -> Results:
    """`run` is broadcast, with the sample that it holds."""
    with broadcast(spark, run) as sent:
        return [row for rows in run_each(spark, lambda trial: sent.value(trial), trials) for row in rows]
