"""`cltc classify`."""

from typing import Any

from cltc_spark.classify.fit import fit, resources_for, vocabulary_rule
from cltc_spark.classify.model import Classifier
from cltc_spark.classify.teaching.reviewed_file import read_reviewed
from cltc_spark.commands.forms import given_form
from cltc_spark.commands.runner import Run, running
from cltc_spark.corpus.corpus import VectorizedCorpus
from cltc_spark.ingest.roles import LABELLED
from cltc_spark.output.stats import RunStats
from cltc_spark.report.review import review_csv
from cltc_spark.settings import ClassifyJob
from cltc_spark.storage.pointer import REVIEW
from cltc_spark.subjects.find import other_subjects


def run(options: ClassifyJob) -> dict[str, Any]:
    with running("classify", options) as job:
        reviewed = [read_reviewed(given_form(job, "--reviewed", given), options.columns) for given in options.reviewed]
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
        model.diagnostics(stats).add_to(record)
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
