"""`cltc cluster`."""

from typing import Any

from cltc_spark.cluster.fit import fit, text_defaults, vocabulary_rule
from cltc_spark.cluster.identity import Identities
from cltc_spark.cluster.model import Clusterer
from cltc_spark.cluster.table import clusters_table
from cltc_spark.commands.runner import Run, running
from cltc_spark.corpus.models import StoredModel
from cltc_spark.lexicon.sources import load_resources
from cltc_spark.settings import ClusterJob


def run(options: ClusterJob) -> dict[str, Any]:
    with running("cluster", options) as job:
        resources = load_resources(job.storage, options, text_defaults(options))
        corpus = job.read(resources.text, resources.paths)
        training, translation = job.prepare(corpus, resources, vocabulary_rule(options))
        assert translation is not None
        with job.progress.stage("Training"):
            model, facts = fit(training, translation, options, _previous_identities(job))
            model.stored().save(job.storage, f"{job.output.run}/model")
        digest = job.write(corpus, model)
        table = clusters_table(model, digest)
        job.storage.write_parquet(f"{job.output.run}/clusters/part-00000.parquet", table)
        if empty := len(model.keywords) - table.num_rows:
            facts["notes"].append(f"{empty} of the clusters got no document: ask for fewer with --clusters")
        job.facts |= facts | {"topics": table.to_pylist(), "topic_names": model.names()}
        return job.publish(digest, model)


def _previous_identities(job: Run) -> Identities | None:
    if job.output.previous_run is None:
        return None
    return Clusterer.from_stored(StoredModel.load(job.storage, f"{job.output.previous_run}/model")).identities
