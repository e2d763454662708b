"""Runs each trial as one Spark task. A trial fits in memory, so its rounds of EM need no Spark jobs."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from pyspark import SparkContext

from cltc_spark.engine.jobs import broadcast, run_each

Trial = TypeVar("Trial")
Results = list[dict[str, Any]]  # the rows of a result table


def run_trials(spark: SparkContext, run: Callable[[Trial], Results], trials: Sequence[Trial]) -> Results:
    """The rows of all the trials. `run` holds the sample, so it is broadcast and not sent with every task."""
    with broadcast(spark, run) as shared:
        return [row for rows in run_each(spark, lambda trial: shared.value(trial), trials) for row in rows]
