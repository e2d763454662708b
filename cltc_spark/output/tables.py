"""The last pass: each task writes its own Parquet files of results and rejects."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray
from pyspark import RDD

from cltc_spark.engine.jobs import broadcast, tree_reduce
from cltc_spark.ingest.manifests import LABELLED
from cltc_spark.ingest.parts import OpenPart, Part, Verdict
from cltc_spark.models.protocol import Model
from cltc_spark.output.outcomes import Outcome, answer_schema, outcomes
from cltc_spark.output.stats import RunStats
from cltc_spark.storage import Storage

_COMMON = [(name, pa.string()) for name in ("id", "source", "url", "title", "lang")]
_DOCUMENTS = pa.schema(
    [
        *_COMMON,
        ("text", pa.string()),
        ("words", pa.list_(pa.string())),
        ("label", pa.string()),
        ("pair_id", pa.string()),
    ]
)
REJECTS_SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in ("source", "id", "reason", "role")),
        ("record", pa.int64()),
    ]
)


def write_results(
    parts: RDD[Part], model: Model | None, storage: Storage, run: str, picks: NDArray[np.uint64] | None = None
) -> RunStats:
    """Writes the model's table, or `documents` if there is no model, and `rejects`.

    The stats's `picked` has the results whose fingerprints are among `picks`.
    """
    with broadcast(parts.context, model) as sent:

        def write(partition: int, items: Iterable[Part]) -> Iterator[RunStats]:
            writer, name = _Writer(items, sent.value, picks), f"part-{partition:05}.parquet"
            table = sent.value.table if sent.value else "documents"
            storage.of(run).write(f"{run}/{table}/{name}", writer.write_results)
            storage.write_parquet(f"{run}/rejects/{name}", pa.concat_tables(writer.rejects))
            yield writer.stats

        return tree_reduce(parts.mapPartitionsWithIndex(write), RunStats.merged)


def rejects_table(opened: OpenPart, reasons: pa.ChunkedArray) -> pa.Table:
    numbers, roles = opened.numbers(), pa.repeat(opened.part.role, len(opened.block))
    columns = [opened.sources(), opened.ids(), reasons, roles, pa.array(numbers, mask=numbers == 0)]
    return pa.table(columns, schema=REJECTS_SCHEMA).filter(reasons.is_valid())


class _Writer:
    def __init__(self, parts: Iterable[Part], model: Model | None, picks: NDArray[np.uint64] | None) -> None:
        self.stats = RunStats(model.answer_column, model.score_column) if model else RunStats()
        self.rejects = [REJECTS_SCHEMA.empty_table()]
        self._parts, self._model, self._picks = parts, model, picks
        self._schema = _DOCUMENTS
        if model:
            self._schema = pa.schema([*_COMMON, *answer_schema(model)])

    def write_results(self, file: BinaryIO) -> None:
        with pq.ParquetWriter(file, self._schema) as parquet:
            for opened, outcome in (one for part in self._parts for one in outcomes(part.open(), self._model)):
                self._note_rejects(opened, outcome)
                if opened.part.role == LABELLED:
                    self._note(RunStats(labelled=len(outcome.places)))
                elif len(outcome.places):
                    results = self._results(opened, outcome)
                    parquet.write_table(results)
                    self._note_results(opened, outcome, results)

    def _results(self, opened: OpenPart, outcome: Outcome) -> pa.Table:
        records = opened.block.records
        columns = {"id": opened.ids(), "source": opened.sources(), "label": opened.labels()}
        names = _DOCUMENTS.names if outcome.answers is None else [name for name, _ in _COMMON]
        table = pa.table({name: columns[name] if name in columns else records[name] for name in names})
        answers = [] if outcome.answers is None else outcome.answers.columns
        return pa.table([*table.take(outcome.places).columns, *answers], schema=self._schema)

    def _note_rejects(self, opened: OpenPart, outcome: Outcome) -> None:
        if outcome.superseded:
            self._note(RunStats(superseded=outcome.superseded))
        if outcome.reasons.null_count < len(outcome.reasons):
            rejects = rejects_table(opened, outcome.reasons)
            self.rejects.append(rejects)
            self._note(RunStats(rejects=Counter(rejects["reason"].to_pylist()), reject_examples=rejects))

    def _note_results(self, opened: OpenPart, outcome: Outcome, results: pa.Table) -> None:
        languages, model = results["lang"].to_pylist(), self._model
        if model is None:
            self._note(RunStats(results=Counter((None, language) for language in languages)))
            return
        records, places = opened.block.records, outcome.places
        shown = model.abridged(results).append_column("excerpt", records["text"].take(places))
        shown = shown.append_column("fingerprint", records["fingerprint"].take(places))
        shown = shown.filter(np.asarray(opened.verdicts()[places] == Verdict.ORIGINAL))
        counts = Counter(zip(results[model.answer_column].to_pylist(), languages, strict=True))
        self._note(RunStats(results=counts, tally=model.tally(results), highest=shown, lowest=shown, sample=shown))
        if self._picks is not None and (picked := np.isin(np.asarray(shown["fingerprint"]), self._picks)).any():
            self._note(RunStats(picked=shown.filter(picked)))

    def _note(self, stats: RunStats) -> None:
        self.stats = self.stats.merged(stats)
