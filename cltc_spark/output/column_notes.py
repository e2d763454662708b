"""What a user should know about the columns that a run carried through."""

from collections.abc import Iterator

from cltc_spark.ingest.store import Ingested
from cltc_spark.output.stats import RunStats
from cltc_spark.output.tables import Table


def column_notes(files: Ingested, results: Table, stats: RunStats) -> Iterator[str]:
    for given, name in results.kept_names.items():
        if name != given:
            yield f"the kept column `{given}` is `{name}` in {results.name}, which has its own `{given.lower()}`"
    if files.date_orders.note:
        yield files.date_orders.note
    if files.config.date_column and stats.undated:
        unreadable = files.date_orders.unreadable
        why = f"is empty or holds no date, such as {unreadable[:40]!r}" if unreadable else "is empty or missing"
        yield f"`date` is null for {stats.undated:,} of the documents, whose `{files.config.date_column}` {why}"
