"""`cltc classify`."""

import itertools
import os
import shlex
from typing import Any

from cltc_spark.classify.fit import fit, resources_for, vocabulary_rule
from cltc_spark.classify.model import Classifier
from cltc_spark.classify.teaching.reviewed_file import ReviewedFile, read_reviewed
from cltc_spark.commands.runner import Run, running
from cltc_spark.corpus.corpus import VectorizedCorpus
from cltc_spark.errors import UserError
from cltc_spark.ingest.roles import LABELLED
from cltc_spark.ingest.small_tables import SmallTable
from cltc_spark.output.stats import RunStats
from cltc_spark.report.review import review_csv
from cltc_spark.settings import ClassifyJob
from cltc_spark.storage import is_local
from cltc_spark.storage.pointer import REVIEW
from cltc_spark.subjects.find import other_subjects


def run(options: ClassifyJob) -> dict[str, Any]:
    with running("classify", options) as job:
        reviewed = [_read_reviewed(job, given) for given in options.reviewed]
        resources, phrases = resources_for(job.storage, options)
        corpus = job.read(resources.text, resources.paths)
        vectorized = job.vectorize(corpus, resources, vocabulary_rule(options), phrases)
        if options.labelled:
            vectorized.require_documents(LABELLED)
        with job.progress.stage("Training"):
            model, summary, to_review = fit(vectorized, options, reviewed)
            job.save_model(model, vectorized.bridge)
        stats = job.write(corpus, model, to_review)
        record = job.record
        record.add_training(summary)
        record.relabelled = stats.tally["relabelled"]
        record.expected_accuracy, record.absent_classes, record.hard_pairs = model.diagnostics(stats)
        if to_review is not None:
            rows = stats.picked.to_pylist() if stats.picked else []
            job.storage.write_bytes(f"{job.output.run}/{REVIEW}", review_csv(rows, model.vocabulary))
            record.to_review = len(rows)
        if model.other_label is not None:
            stats = _with_subjects(job, vectorized, model, stats)
        return job.publish(stats, model)


def _with_subjects(job: Run, corpus: VectorizedCorpus, model: Classifier, stats: RunStats) -> RunStats:
    with job.progress.stage("Finding subjects"):
        try:
            job.record.other_subjects, stats = other_subjects(corpus, model, stats)
        except (ArithmeticError, LookupError, ValueError) as error:  # the labels are written, and good all the same
            job.record.notes.append(f"the subjects of {model.other_label!r} could not be found: {error}")
    return stats


def _read_reviewed(job: Run, given: str) -> ReviewedFile:
    table = SmallTable.named(job.storage, "--reviewed", given)
    if job.output.holds(table.file.path):
        raise UserError(f"--reviewed {given} lies in --output, which each run replaces: {_how_to_move(table, given)}")
    return read_reviewed(table, job.options.columns)


def _how_to_move(table: SmallTable, given: str) -> str:
    if not is_local(table.file.path):
        return "move it to another folder, and give that path to --reviewed"
    names = (f"reviewed-{number}{os.path.splitext(given)[1]}" for number in itertools.count(1))
    free = next(name for name in names if not os.path.lexists(name))  # an earlier round's file must not be lost
    command = "cp" if os.path.islink(table.file.path) else "mv"  # a link that is moved leads nowhere
    return f"run `{command} {shlex.quote(given)} {free}`, and then give --reviewed {free}"
