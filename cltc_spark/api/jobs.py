"""The commands as a function."""

import importlib
import tempfile
from collections.abc import Iterator
from dataclasses import fields
from typing import Any, Literal, overload

from cltc_spark.errors import UserError
from cltc_spark.settings import JOBS, ColumnOptions, GivenFrame, Options, is_frame

_DOCUMENTS = ("input", "labelled", "translations")  # the job itself copies these, once it holds its output
_LABELS = ("gold", "reviewed")
_SMALL_TABLES = ("classes", "topics", "glossary", "lexicon")


@overload
def run(job: Literal["search"], **options: Any) -> list[dict[str, Any]]: ...
@overload
def run(
    job: Literal["ingest", "classify", "cluster", "predict", "evaluate", "export", "experiment"], **options: Any
) -> dict[str, Any]: ...
def run(job: str, **options: Any) -> Any:
    """Runs a command on the active Spark session, or else on a local one. Keywords are its options.

    A pandas or Spark DataFrame may stand wherever a table's path does. Returns the contents of `run.json` or, for
    `evaluate`, the scores, for `export`, what it wrote, and for `search`, the documents that it found.
    """
    if job not in JOBS:
        raise UserError(f"unknown job {job!r}: choose from {', '.join(JOBS)}")
    paths = {setting.name for setting in fields(JOBS[job]) if setting.metadata.get("path")}
    tables = paths & {*_DOCUMENTS, *_LABELS, *_SMALL_TABLES}
    checked = JOBS[job].from_mapping(options | {name: _named(name, options[name]) for name in tables & options.keys()})
    with tempfile.TemporaryDirectory(prefix="cltc-") as folder:
        if isinstance(checked, ColumnOptions) and any(_frames(checked, *tables)):
            _write_tables(checked, folder)
        return importlib.import_module(f"cltc_spark.commands.{job}").run(checked)


def _named(option: str, value: Any) -> Any:
    """The option's value, with a name for each frame in it."""
    if isinstance(value, list | tuple):
        return [
            GivenFrame(f"<{option} DataFrame {number}>", one) if is_frame(one) else one
            for number, one in enumerate(value, 1)
        ]
    return GivenFrame(f"<{option} DataFrame>", value) if is_frame(value) else value


def _frames(options: Options, *names: str) -> Iterator[GivenFrame]:
    for name in names:
        value = getattr(options, name, None)
        yield from (one for one in (value if isinstance(value, tuple) else [value]) if isinstance(one, GivenFrame))


def _write_tables(options: ColumnOptions, folder: str) -> None:
    """The frames that only the driver reads."""
    from cltc_spark.corpus import frame_files  # which imports Spark
    from cltc_spark.readers.records import Schema

    schema = Schema(options.columns, kept=("id", "label", "correct_label", "runner_up"))  # `reviewed` looks for these
    # An index says which document is meant only if the documents' ids are an index too.
    by_index = any(frame_files.lacks_ids(given, schema) for given in _frames(options, "input"))
    for number, given in enumerate(_frames(options, *_LABELS)):
        frame_files.write_labels(given, schema, f"{folder}/{number}.parquet", by_index=by_index)
    for number, given in enumerate(_frames(options, *_SMALL_TABLES)):
        frame_files.write_small_table(given, f"{folder}/{number}.csv")
