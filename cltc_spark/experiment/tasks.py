"""Hundreds of small fits: one Spark task for each trial, and none for a round of EM."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from pyspark import SparkContext

from cltc_spark.corpus.dataset import broadcast
from cltc_spark.errors import UserError

Trial = TypeVar("Trial")
Results = list[dict[str, Any]]


def run_trials(spark: SparkContext, run: Callable[[Trial], Results], trials: Sequence[Trial]) -> Results:
    """`run` is broadcast, with the sample that it holds."""
    with broadcast(spark, run) as sent:

        def attempt(trial: Trial) -> Results | UserError:
            try:
                return sent.value(trial)
            except UserError as mistake:  # raised here, it would be retried and buried in a traceback
                return mistake

        outcomes = spark.parallelize(trials, len(trials)).map(attempt).collect()
    results: Results = []
    for outcome in outcomes:
        if isinstance(outcome, UserError):
            raise outcome
        results += outcome
    return results
