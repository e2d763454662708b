"""The last pass, which accounts for every record. Each task writes its own Parquet files of results and rejects."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from cltc_spark.corpus.batch import Batch, Status
from cltc_spark.corpus.corpus import Corpus
from cltc_spark.engine.jobs import broadcast, tree_reduce
from cltc_spark.ingest.roles import LABELLED
from cltc_spark.models.protocol import Model
from cltc_spark.output.ids import with_id_type
from cltc_spark.output.origins import Origin, save_origins
from cltc_spark.output.outcomes import Outcome, outcomes
from cltc_spark.output.stats import MILLIONTHS, RunStats
from cltc_spark.output.tables import Table
from cltc_spark.output.timeline import Timeline
from cltc_spark.storage import Storage

Decide = Callable[[Batch], Iterable[Outcome]]


def write_results(
    corpus: Corpus,
    model: Model | None,
    storage: Storage,
    run: str,
    picks: NDArray[np.uint64] | None = None,
    gold: Mapping[str, str] | None = None,
) -> RunStats:
    """Writes the model's table, or `documents` if there is no model, and `rejects`.

    The results whose fingerprints are among `picks` come back as `picked`, in that order. `gold` has labels by id.
    """
    results, rejects = Table.of_results(model, corpus.carried), Table.of_rejects(corpus.carried)
    writer = Writer(partial(outcomes, model=model), rejects, results, model, picks, gold)
    stats = _write(corpus, writer, storage, run)
    if stats.picked is None:
        return stats
    places = pc.index_in(pa.array(picks), stats.picked["fingerprint"].combine_chunks()).drop_null()
    return replace(stats, picked=stats.picked.take(places))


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
    gold: Mapping[str, str] | None = None

    def write(self, batches: Iterable[Batch], storage: Storage, run: str, name: str) -> RunStats:
        """One partition, into the file `name` of each table."""
        stats = RunStats(self.model.answer_column, self.model.score_column) if self.model else RunStats()
        rejects, id_field = [self.rejects.schema.empty_table()], self.rejects.carried.id_field
        origins: list[Origin] = []

        def account(write_rows: Callable[[pa.Table], None] | None) -> None:
            nonlocal stats
            for outcome in (outcome for batch in batches for outcome in self.decide(batch)):
                if superseded := int(outcome.batch.having(Status.SUPERSEDED).sum()):
                    stats = stats.merged(RunStats(superseded=superseded))
                if outcome.reasons.null_count < len(outcome.reasons):
                    rejects.append(self.rejects.rejects(outcome))
                    stats = stats.merged(self._reject_stats(outcome.batch.role, rejects[-1]))
                if outcome.batch.role == LABELLED:
                    languages = outcome.batch.records["lang"].take(outcome.accepted).to_pylist()
                    stats = stats.merged(RunStats(labelled=Counter(languages)))
                elif self.results and write_rows and len(outcome.accepted):
                    rows = self.results.results(outcome)
                    write_rows(rows)
                    origins.append(Origin.of(outcome))
                    stats = stats.merged(self._result_stats(outcome, rows.select(self.results.own.names)))

        def write_file(schema: pa.Schema, file: BinaryIO) -> None:
            with pq.ParquetWriter(file, with_id_type(schema.empty_table(), id_field).schema) as parquet:
                account(lambda rows: parquet.write_table(with_id_type(rows, id_field)))

        if self.results is None:
            account(None)
        else:
            storage.of(run).write(f"{run}/{self.results.name}/{name}", partial(write_file, self.results.schema))
        if self.model:
            save_origins(storage, run, name, origins)
        rejected = with_id_type(pa.concat_tables(rejects), id_field, are_rejects=True)
        storage.write_parquet(f"{run}/{self.rejects.name}/{name}", rejected)
        return stats

    def _reject_stats(self, role: str, rows: pa.Table) -> RunStats:
        reasons = Counter(rows["reason"].to_pylist())
        return RunStats(
            rejects=reasons,
            labelled_rejects=reasons if role == LABELLED else Counter(),
            reject_examples=rows.select(self.rejects.own.names),
        )

    def _result_stats(self, outcome: Outcome, rows: pa.Table) -> RunStats:
        records = outcome.batch.records.select(["id", "date", "fingerprint"]).take(outcome.accepted)
        model, languages, undated = self.model, rows["lang"].to_pylist(), records["date"].null_count
        if model is None:
            return RunStats(results=Counter((None, language) for language in languages), undated=undated)
        keys = list(zip(rows[model.answer_column].to_pylist(), languages, strict=True))
        score_sums: Counter[tuple[Any, str]] = Counter()
        scores = np.rint(np.asarray(rows[model.score_column], np.float64) * MILLIONTHS).astype(np.int64)
        for key, score in zip(keys, scores.tolist(), strict=True):
            score_sums[key] += score
        shown = model.abridged(rows).drop_columns("id").append_column("gold", self._gold_labels(records["id"]))
        for name in records.column_names:
            shown = shown.append_column(name, records[name])
        originals = shown.filter(outcome.batch.having(Status.ORIGINAL)[outcome.accepted])
        is_picked = np.isin(np.asarray(originals["fingerprint"]), [] if self.picks is None else self.picks)
        return RunStats(
            results=Counter(keys),
            score_sums=score_sums,
            timeline=Timeline.of(records["date"], rows[model.answer_column]),
            undated=undated,
            tally=model.tally(rows),
            highest=originals,
            lowest=originals,
            sample=originals,
            picked=originals.filter(is_picked),
            with_gold=shown.filter(shown["gold"].is_valid()),
        )

    def _gold_labels(self, ids: pa.ChunkedArray) -> pa.Array:
        return pa.array(map(self.gold.get, ids.to_pylist()), pa.string()) if self.gold else pa.nulls(len(ids), "string")


def _write(corpus: Corpus, writer: Writer, storage: Storage, run: str) -> RunStats:
    with broadcast(corpus.spark, writer) as sent:

        def write(partition: int, batches: Iterable[Batch]) -> Iterator[RunStats]:
            yield sent.value.write(batches, storage, run, f"part-{partition:05}.parquet")

        return tree_reduce(corpus.batches().mapPartitionsWithIndex(write), RunStats.merged)
