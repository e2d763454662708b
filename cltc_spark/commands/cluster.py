"""`cltc cluster`."""

from typing import Any

from cltc_spark.bridge.resources import load_resources
from cltc_spark.cluster.describe.identity import Identities
from cltc_spark.cluster.describe.table import clusters_table
from cltc_spark.cluster.fit import fit, text_defaults, vocabulary_rule
from cltc_spark.cluster.model import Clusterer
from cltc_spark.commands.runner import Run, running
from cltc_spark.models.stored import StoredModel
from cltc_spark.settings import ClusterJob


def run(options: ClusterJob) -> dict[str, Any]:
    with running("cluster", options) as job:
        resources = load_resources(job.storage, options, text_defaults(options))
        corpus = job.read(resources.text, resources.paths)
        vectorized = job.vectorize(corpus, resources, vocabulary_rule(options))
        with job.progress.stage("Training"):
            model, summary = fit(vectorized, options, _previous_identities(job))
            job.save_model(model, vectorized.bridge)
        model = model.answering(vectors=options.vectors)
        stats = job.write(corpus, model)
        table = clusters_table(model, stats)
        job.storage.write_parquet(f"{job.output.run}/clusters/part-00000.parquet", table)
        if empty := len(model.keywords) - table.num_rows:
            summary.notes.append(f"{empty} of the clusters got no document: ask for fewer with --clusters")
        job.record.add_training(summary)
        job.record.topics, job.record.topic_names = table.to_pylist(), model.names()
        return job.publish(stats, model)


def _previous_identities(job: Run) -> Identities | None:
    if job.output.previous_run is None:
        return None
    return Clusterer.from_stored(StoredModel.load(job.storage, f"{job.output.previous_run}/model")).identities
