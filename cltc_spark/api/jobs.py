"""The commands as a function."""

import importlib
from typing import Any, Literal

from cltc_spark.errors import UserError
from cltc_spark.settings import JOBS


def run(
    job: Literal["ingest", "classify", "cluster", "predict", "evaluate", "experiment"], **options: Any
) -> dict[str, Any]:
    """Runs a command on the active Spark session, or else on a local one. Keywords are its options.

    Returns the contents of `run.json` or, for `evaluate`, the scores.
    """
    if job not in JOBS:
        raise UserError(f"unknown job {job!r}: choose from {', '.join(JOBS)}")
    checked = JOBS[job].from_mapping(options)
    record: dict[str, Any] = importlib.import_module(f"cltc_spark.commands.{job}").run(checked)
    return record
