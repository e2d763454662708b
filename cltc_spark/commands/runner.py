"""What every job that writes an output does: check, claim, read, and at the end publish."""

import contextlib
import platform
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from functools import partial
from importlib import metadata
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cltc_spark import __version__
from cltc_spark.commands.gold import Gold
from cltc_spark.commands.guards import check_damage, check_shrinkage
from cltc_spark.corpus.corpus import Corpus, EncodedCorpus
from cltc_spark.corpus.keywords import Phrase
from cltc_spark.engine.preflight import check_workers
from cltc_spark.engine.progress import Progress
from cltc_spark.engine.session import Engine
from cltc_spark.errors import UserError
from cltc_spark.ingest.headers import check_tables, fit_columns
from cltc_spark.ingest.listing import list_files
from cltc_spark.ingest.manifests import INPUT, LABELLED, Reading
from cltc_spark.ingest.store import BlockStore
from cltc_spark.ingest.tasks import schema_for
from cltc_spark.lexicon.sources import Resources
from cltc_spark.models.protocol import Model
from cltc_spark.output.folder import OutputFolder
from cltc_spark.output.record import RunRecord
from cltc_spark.output.stats import RunStats
from cltc_spark.output.tables import write_results
from cltc_spark.report.changes import changes_since
from cltc_spark.report.exhibits import Exhibit
from cltc_spark.report.page import write_report
from cltc_spark.report.summary import summary
from cltc_spark.settings import RunOptions
from cltc_spark.storage import is_local
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.vocabulary import VocabularyRule

GOLD = "gold"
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
        self._listings = {
            role: list_files(self.storage, f"--{name}", given)
            for role, name in {LABELLED: LABELLED, INPUT: input_option, GOLD: GOLD}.items()
            if (given := getattr(options, name, ()))
        }
        self.output.check_apart_from([path for listing in self._listings.values() for path in listing.reached])
        self._columns = fit_columns(self.storage, self._listings, options.columns)
        gold = self._listings.pop(GOLD, None)
        self._gold = Gold.read(self.storage, gold, self._columns[GOLD]) if gold else None
        for role, listing in self._listings.items():
            check_tables(self.storage, listing, partial(schema_for, role, self._columns[role]))

    def read(self, text: TextSettings, other_inputs: Sequence[str] = (), *, keep_text: bool = False) -> Corpus:
        """Claims the output, and segments the files that are new."""
        self.output.check_apart_from(other_inputs)
        listings = self._listings
        inputs = [(Reading(role, text, self._columns[role], keep_text), listing) for role, listing in listings.items()]
        self._cleanup.enter_context(self.output.claimed(self.job))
        self.record.files = {role: listing.files_by_path for role, listing in listings.items()}
        if self.output.previous and not self.options.allow_shrink:
            check_shrinkage(self.output.previous.files, self.record.files)
        with self.progress.stage("Starting Spark"):
            spark = self.progress.spark = self.engine.context()
            spark.addJobTag(self.output.run_id)
            self._cleanup.callback(spark.removeJobTag, self.output.run_id)
            self._cleanup.callback(spark.cancelJobsWithTag, self.output.run_id)  # before a failed run is cleared up
            if not str(spark.master).startswith("local[") or spark.pythonExec != sys.executable:
                shared = [self.output.lease.path, *(listing.files[0].path for listing in listings.values())]
                check_workers(spark, [path for path in shared if is_local(path)])
        with self.progress.stage("Reading"):
            placed = self._store.read(spark, inputs, self.options.partitions)
        for role, listing in listings.items():
            check_damage(role, self._store.counts.damaged[role], len(listing.files), self.options.max_damaged)
        return Corpus(placed, text, self._cleanup)

    def folder_labels(self) -> list[str]:
        return sorted({file.folder_label for file in self._listings[INPUT].files if file.folder_label})

    def prepare(
        self, corpus: Corpus, resources: Resources, rule: VocabularyRule, phrases: Sequence[Phrase] = ()
    ) -> EncodedCorpus:
        with self.progress.stage("Counting words"):
            encoded = corpus.prepare(rule, resources.lexicon, phrases)
            encoded.require_documents(INPUT)
        return encoded

    def write(self, corpus: Corpus, model: Model | None, picks: NDArray[np.uint64] | None = None) -> RunStats:
        with self.progress.stage("Writing results"):
            stats = write_results(corpus.parts, model, self.storage, self.output.run, picks)
        if not stats.documents:
            reasons = stats.rejects + self._store.counts.skipped
            why = ", ".join(f"{reason} ({count})" for reason, count in reasons.most_common(3)) or "its files are empty"
            raise UserError(f"--input has no document that can be used: {why}")
        return stats

    def publish(self, stats: RunStats, model: Model | None = None, exhibits: Sequence[Exhibit] = ()) -> dict[str, Any]:
        """Makes the run the current one, and returns its `run.json`."""
        record = self.record
        if model is not None:
            record.table = model.table
            record.answers = {str(answer): count for answer, count in stats.by_answer().most_common()}
            self._score(model)
        self._record_counts(stats)
        record.timings = self.progress.seconds | {"total": round(time.monotonic() - self._clock, 3)}
        record.versions = _versions(self.engine.context().version)
        record.changes = changes_since(self.output.previous, record)
        with self.progress.stage("Publishing"):
            write_report(self.storage, self.output.run, record, stats, model, exhibits)
            self.output.publish(record, self.options.keep_runs, self._copy_files)
            self._store.prune()
        if not self.options.quiet:
            print(summary(record, self.options.output, exhibits))
        return dict(self.storage.read_json(f"{self.output.run}/run.json"))

    def _score(self, model: Model) -> None:
        if self._gold is None:
            return
        try:
            self.record.evaluation = self._gold.score(self.storage, self.output.run, model.table)
        except UserError as mismatch:  # the results are good all the same
            self.record.notes.append(str(mismatch))

    def _record_counts(self, stats: RunStats) -> None:
        record, files = self.record, self._store.counts
        record.files_read, record.files_reused = files.read, files.reused
        record.files_damaged = sum(map(len, files.damaged.values()))
        record.documents, record.labelled = stats.documents, stats.labelled
        record.languages = dict(stats.by_language().most_common())
        record.rejected, record.rejected_by_reason = stats.rejects.total(), dict(stats.rejects.most_common())
        skipped = files.skipped + Counter({SUPERSEDED: stats.superseded})
        record.skipped, record.skipped_by_reason = skipped.total(), dict(skipped.most_common())

    def _copy_files(self, copies: Sequence[tuple[str, str]]) -> None:
        storage, tasks = self.storage, -(-len(copies) // _COPIES_PER_TASK)
        self.engine.context().parallelize(copies, tasks).foreach(lambda copy: storage.of(copy[0]).copy(*copy))


def _versions(spark: str) -> dict[str, str]:
    libraries = {name: metadata.version(name) for name in ("numpy", "scipy", "pyarrow")}
    return {"cltc-spark": __version__, "python": platform.python_version(), "spark": spark, **libraries}
