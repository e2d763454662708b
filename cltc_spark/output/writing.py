"""The last pass, which accounts for every record. Each task writes its own Parquet files of results and rejects."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from cltc_spark.corpus.batch import Batch, Status
from cltc_spark.corpus.corpus import Corpus
from cltc_spark.engine.jobs import broadcast, tree_reduce
from cltc_spark.ingest.roles import LABELLED
from cltc_spark.models.protocol import Model
from cltc_spark.output.ids import with_id_type
from cltc_spark.output.outcomes import Outcome, outcomes
from cltc_spark.output.stats import RunStats
from cltc_spark.output.tables import Table
from cltc_spark.storage import Storage

Decide = Callable[[Batch], Iterable[Outcome]]


def write_results(
    corpus: Corpus, model: Model | None, storage: Storage, run: str, picks: NDArray[np.uint64] | None = None
) -> RunStats:
    """Writes the model's table, or `documents` if there is no model, and `rejects`.

    The results whose fingerprints are among `picks` come back as `picked`.
    """
    results, rejects = Table.of_results(model, corpus.carried), Table.of_rejects(corpus.carried)
    return _write(corpus, Writer(partial(outcomes, model=model), rejects, results, model, picks), storage, run)


def write_rejects(corpus: Corpus, decide: Decide, storage: Storage, run: str) -> RunStats:
    """For a job that has no result for each document."""
    return _write(corpus, Writer(decide, Table.of_rejects(corpus.carried)), storage, run)


@dataclass(frozen=True)
class Writer:
    decide: Decide
    rejects: Table
    results: Table | None = None
    model: Model | None = None
    picks: NDArray[np.uint64] | None = None

    def write(self, batches: Iterable[Batch], storage: Storage, run: str, name: str) -> RunStats:
        """One partition, into the file `name` of each table."""
        stats = RunStats(self.model.answer_column, self.model.score_column) if self.model else RunStats()
        rejects, id_field = [self.rejects.schema.empty_table()], self.rejects.carried.id_field

        def account(write_rows: Callable[[pa.Table], None] | None) -> None:
            nonlocal stats
            for outcome in (outcome for batch in batches for outcome in self.decide(batch)):
                if superseded := int(outcome.batch.having(Status.SUPERSEDED).sum()):
                    stats = stats.merged(RunStats(superseded=superseded))
                if outcome.reasons.null_count < len(outcome.reasons):
                    rejects.append(self.rejects.rejects(outcome))
                    stats = stats.merged(self._reject_stats(rejects[-1]))
                if outcome.batch.role == LABELLED:
                    languages = outcome.batch.records["lang"].take(outcome.accepted).to_pylist()
                    stats = stats.merged(RunStats(labelled=Counter(languages)))
                elif self.results and write_rows and len(outcome.accepted):
                    rows = self.results.results(outcome)
                    write_rows(rows)
                    stats = stats.merged(self._result_stats(outcome, rows.select(self.results.own.names)))

        def write_file(schema: pa.Schema, file: BinaryIO) -> None:
            with pq.ParquetWriter(file, with_id_type(schema.empty_table(), id_field).schema) as parquet:
                account(lambda rows: parquet.write_table(with_id_type(rows, id_field)))

        if self.results is None:
            account(None)
        else:
            storage.of(run).write(f"{run}/{self.results.name}/{name}", partial(write_file, self.results.schema))
        rejected = with_id_type(pa.concat_tables(rejects), id_field, are_rejects=True)
        storage.write_parquet(f"{run}/{self.rejects.name}/{name}", rejected)
        return stats

    def _reject_stats(self, rows: pa.Table) -> RunStats:
        return RunStats(
            rejects=Counter(rows["reason"].to_pylist()), reject_examples=rows.select(self.rejects.own.names)
        )

    def _result_stats(self, outcome: Outcome, rows: pa.Table) -> RunStats:
        records = outcome.batch.records.select(["fingerprint", "date"])
        model, languages = self.model, rows["lang"].to_pylist()
        undated = records["date"].take(outcome.accepted).null_count
        if model is None:
            return RunStats(results=Counter((None, language) for language in languages), undated=undated)
        records = records.take(outcome.accepted)
        shown = model.abridged(rows).append_column("date", records["date"])
        shown = shown.append_column("fingerprint", records["fingerprint"])
        shown = shown.filter(outcome.batch.having(Status.ORIGINAL)[outcome.accepted])
        return RunStats(
            results=Counter(zip(rows[model.answer_column].to_pylist(), languages, strict=True)),
            undated=undated,
            tally=model.tally(rows),
            highest=shown,
            lowest=shown,
            sample=shown,
            picked=None if self.picks is None else shown.filter(np.isin(np.asarray(shown["fingerprint"]), self.picks)),
        )


def _write(corpus: Corpus, writer: Writer, storage: Storage, run: str) -> RunStats:
    with broadcast(corpus.spark, writer) as sent:

        def write(partition: int, batches: Iterable[Batch]) -> Iterator[RunStats]:
            yield sent.value.write(batches, storage, run, f"part-{partition:05}.parquet")

        return tree_reduce(corpus.batches().mapPartitionsWithIndex(write), RunStats.merged)
