"""What every job that writes an output does: check, claim, read, and at the end publish."""

import contextlib
import math
import platform
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from importlib import metadata
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pyspark import SparkContext

from cltc_spark import __version__
from cltc_spark.bridge.bridge import Bridge
from cltc_spark.bridge.resources import Resources
from cltc_spark.bridge.term_links import TermLinks
from cltc_spark.commands.guards import check_damage, check_documents, check_shrinkage
from cltc_spark.commands.inputs import Inputs
from cltc_spark.corpus.corpus import Corpus, VectorizedCorpus
from cltc_spark.corpus.coverage import coverage_advice
from cltc_spark.corpus.encoding import with_encoder
from cltc_spark.corpus.files import file_batches
from cltc_spark.corpus.keywords import Phrase
from cltc_spark.engine.preflight import check_workers
from cltc_spark.engine.progress import Progress
from cltc_spark.engine.session import Engine
from cltc_spark.errors import UserError
from cltc_spark.ingest.roles import INPUT
from cltc_spark.ingest.store import BlockStore, Ingested
from cltc_spark.models.protocol import Model
from cltc_spark.output.column_notes import column_notes
from cltc_spark.output.folder import OutputFolder
from cltc_spark.output.record import RunRecord
from cltc_spark.output.stats import RunStats
from cltc_spark.output.tables import Table
from cltc_spark.output.writing import write_results
from cltc_spark.report.changes import changes_since
from cltc_spark.report.exhibits import Exhibit
from cltc_spark.report.page import write_report
from cltc_spark.report.summary import summary
from cltc_spark.settings import RunOptions
from cltc_spark.storage import is_local
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.vocabulary import VocabularyRule

SUPERSEDED = "superseded capture"
_COPIES_PER_TASK = 4


@contextlib.contextmanager
def running(job: str, options: RunOptions, input_option: str = INPUT) -> Iterator["Run"]:
    """`input_option` is the option that names the documents which need no label."""
    with contextlib.ExitStack() as cleanup:
        yield Run(job, options, cleanup, input_option)


class Run:
    def __init__(self, job: str, options: RunOptions, cleanup: contextlib.ExitStack, input_option: str) -> None:
        self.job, self.options, self.engine = job, options, Engine(f"cltc {job}", verbose=options.verbose)
        self.storage = self.engine.storage()
        self.progress = Progress(quiet=options.quiet)
        self.output = OutputFolder(self.storage, self.storage.locate(options.output))
        started = datetime.now(UTC).isoformat(timespec="seconds")
        self.record = RunRecord(run=self.output.run_id, job=job, started=started, settings=asdict(options))
        self._cleanup, self._clock = cleanup, time.monotonic()
        self._store = BlockStore(self.storage, self.output.blocks, self.output.run_id)
        self._ingested: list[Ingested] = []
        self._is_claimed = False
        self.inputs = Inputs(self.storage, options, input_option, self.output, self._claim)

    def read(self, text: TextSettings, other_inputs: Sequence[str] = (), *, keep_text: bool = False) -> Corpus:
        """Claims the output, and segments the files that are new."""
        self.output.check_apart_from(other_inputs)
        self._claim()
        self.record.files = {role: listing.files_by_path for role, listing in self.inputs.listings.items()}
        if self.output.previous and not self.options.allow_shrink:
            check_shrinkage(self.output.previous.files, self.record.files)
        with self.progress.stage("Starting Spark"):
            spark = self._start_spark()
        with self.progress.stage("Reading"):
            self._ingested = self._store.ingest(spark, self.inputs.to_read(text, keep_text))
            for files in self._ingested:
                check_damage(files.config.role, files.damaged_files(), len(files.files), self.options.max_damaged)
                self.record.notes += files.id_notes()
            blocks, partitions = self.output.blocks, self.options.partitions
            handles = file_batches(spark, self.storage, blocks, self._ingested, partitions, self._cleanup)
        return Corpus(handles, text, self._cleanup, self._input.carried_columns if self._input else None)

    def vectorize(
        self, corpus: Corpus, resources: Resources, rule: VocabularyRule, phrases: Sequence[Phrase] = ()
    ) -> VectorizedCorpus:
        encoder = resources.encoder
        with self.progress.stage("Counting words"):
            if encoder:
                encoder.cache.load(self.storage, self.output.vectors)
            vectorized = corpus.vectorize(rule, resources, phrases)
            vectorized.require_documents(INPUT)
        if encoder:
            with self.progress.stage("Encoding", encoder.progress, "texts"):
                vectorized = with_encoder(vectorized, encoder)
                encoder.cache.save(self.storage, self.output.vectors)
        return vectorized

    def save_model(self, model: Model, bridge: Bridge | None) -> None:
        folder = f"{self.output.run}/model"
        model.stored().save(self.storage, folder)
        if bridge:
            TermLinks.of(bridge).save(self.storage, folder)

    def write(self, corpus: Corpus, model: Model | None, picks: NDArray[np.uint64] | None = None) -> RunStats:
        with self.progress.stage("Writing results"):
            gold = self.inputs.gold.by_id() if self.inputs.gold else None
            stats = write_results(corpus, model, self.storage, self.output.run, picks, gold)
        if not stats.documents:
            reasons = stats.rejects + self._skipped()
            why = ", ".join(f"{reason} ({count})" for reason, count in reasons.most_common(3)) or "its files are empty"
            advice = coverage_advice(reasons, is_trained=self.job == "predict")
            raise UserError(f"--input has no document that can be used: {why}{advice}")
        if self._input:
            self.record.notes += column_notes(self._input, Table.of_results(model, corpus.carried), stats)
        return stats

    def publish(self, stats: RunStats, model: Model | None = None, exhibits: Sequence[Exhibit] = ()) -> dict[str, Any]:
        """Makes the run the current one, and returns its `run.json`."""
        record = self.record
        if model is not None:
            record.table = model.table
            record.answers = {str(answer): count for answer, count in stats.by_answer().most_common()}
            self._score()
        self._record_counts(stats)
        if self.output.previous and not self.options.allow_shrink:
            check_documents(self.output.previous, record)
        record.timings = self.progress.seconds | {"total": round(time.monotonic() - self._clock, 3)}
        record.versions = _versions(self.engine.context().version)
        record.changes = changes_since(self.output.previous, record)
        with self.progress.stage("Publishing"):
            write_report(self.storage, self.output.run, record, stats, model, exhibits)
            self.output.publish(record, self.options.keep_runs, self._copy_files)
            self._store.prune(self._ingested)
        if not self.options.quiet:
            print(summary(record, self.options.output, exhibits))
        return dict(self.storage.read_json(f"{self.output.run}/run.json"))

    @property
    def _input(self) -> Ingested | None:
        return next((files for files in self._ingested if files.config.role == INPUT), None)

    def _claim(self) -> contextlib.ExitStack:
        if not self._is_claimed:
            self._cleanup.enter_context(self.output.claimed(self.job))
            self._is_claimed = True
        return self._cleanup

    def _start_spark(self) -> SparkContext:
        spark = self.progress.spark = self.engine.context()
        spark.addJobTag(self.output.run_id)
        self._cleanup.callback(spark.removeJobTag, self.output.run_id)
        self._cleanup.callback(spark.cancelJobsWithTag, self.output.run_id)  # before a failed run is cleared up
        if not str(spark.master).startswith("local[") or spark.pythonExec != sys.executable:
            paths = [
                self.output.lease.path,
                *(listing.files[0].stored_path for listing in self.inputs.listings.values()),
            ]
            check_workers(spark, [path for path in paths if is_local(path)])
        return spark

    def _skipped(self) -> Counter[str]:
        return sum((files.skipped() for files in self._ingested), Counter())

    def _score(self) -> None:
        if self.inputs.gold is None:
            return
        try:
            self.record.evaluation = self.inputs.gold.score(self.storage, self.output.run, self.record)
        except UserError as mismatch:  # the results are good all the same
            self.record.notes.append(str(mismatch))

    def _record_counts(self, stats: RunStats) -> None:
        record = self.record
        for files in self._ingested:
            record.files_read += files.files_read
            record.files_reused += len(files.files) - files.files_read
            record.files_damaged += len(files.damaged_files())
        record.documents, record.labelled = stats.documents, stats.labelled.total()
        record.languages = dict(stats.by_language().most_common())
        record.rejected, record.rejected_by_reason = stats.rejects.total(), dict(stats.rejects.most_common())
        record.labelled_rejected_by_reason = dict(stats.labelled_rejects.most_common())
        skipped = self._skipped() + Counter({SUPERSEDED: stats.superseded})
        record.skipped, record.skipped_by_reason = skipped.total(), dict(skipped.most_common())

    def _copy_files(self, copies: Sequence[tuple[str, str]]) -> None:
        storage, tasks = self.storage, math.ceil(len(copies) / _COPIES_PER_TASK)
        self.engine.context().parallelize(copies, tasks).foreach(lambda copy: storage.of(copy[0]).copy(*copy))


def _versions(spark: str) -> dict[str, str]:
    libraries = {name: metadata.version(name) for name in ("numpy", "scipy", "pyarrow")}
    return {"cltc-spark": __version__, "python": platform.python_version(), "spark": spark, **libraries}
