"""`cltc cluster`."""

from typing import Any

from cltc_spark.bridge.resources import load_resources
from cltc_spark.cluster.describe.table import clusters_table, count_outliers
from cltc_spark.cluster.describe.topics_file import read_topics
from cltc_spark.cluster.fit import fit, text_defaults, vocabulary_rule
from cltc_spark.cluster.model import Clusterer
from cltc_spark.commands.forms import given_form
from cltc_spark.commands.runner import Run, running
from cltc_spark.models.stored import StoredModel
from cltc_spark.report.topics_csv import topics_csv
from cltc_spark.settings import ClusterJob
from cltc_spark.storage.pointer import TOPICS


def run(options: ClusterJob) -> dict[str, Any]:
    with running("cluster", options) as job:
        names = read_topics(given_form(job, "--topics", options.topics, TOPICS)) if options.topics else None
        resources = load_resources(job.storage, options, text_defaults(options))
        corpus = job.read(resources.text, resources.paths)
        vectorized = job.vectorize(corpus, resources, vocabulary_rule(options))
        with job.progress.stage("Training"):
            model, summary = fit(vectorized, options, _previous_model(job), names)
            job.save_model(model, vectorized.bridge)
        model = model.answering(vectors=options.vectors)
        stats = job.write(corpus, model)
        table = clusters_table(model, stats)
        job.storage.write_parquet(f"{job.output.run}/clusters/part-00000.parquet", table)
        if empty := len(model.topics.fine) - table.num_rows:
            summary.notes.append(f"{empty} of the clusters got no document: ask for fewer with --clusters")
        summary.notes += _unused_edit_notes(job, options.topics)
        job.record.add_training(summary)
        job.record.topics, job.record.topic_names = table.to_pylist(), model.names()
        job.record.outliers = count_outliers(model, stats)
        job.storage.write_bytes(f"{job.output.run}/{TOPICS}", topics_csv(model, stats))
        return job.publish(stats, model)


def _previous_model(job: Run) -> Clusterer | None:
    if job.output.previous_run is None:
        return None
    return Clusterer.from_stored(StoredModel.load(job.storage, f"{job.output.previous_run}/model"))


def _unused_edit_notes(job: Run, given: str | None) -> list[str]:
    last = job.output.previous_run
    if given or last is None or not job.output.was_edited(last, [TOPICS]):
        return []
    return [f"The last run's {TOPICS} was edited, but not given to --topics. It is kept as {last}/{TOPICS}."]
