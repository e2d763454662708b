"""`cltc classify`."""

from typing import Any

from cltc_spark.classify.fit import fit, text_defaults, vocabulary_rule
from cltc_spark.commands.runner import running
from cltc_spark.lexicon.sources import load_resources
from cltc_spark.settings import ClassifyJob


def run(options: ClassifyJob) -> dict[str, Any]:
    with running("classify", options) as job:
        resources = load_resources(job.storage, options, text_defaults(options), needs_lexicon=options.method != "mono")
        corpus = job.read(resources.text, resources.paths)
        training, translation = job.prepare(corpus, resources, vocabulary_rule(options))
        with job.progress.stage("Training"):
            model, facts = fit(training, translation, options)
            model.stored().save(job.storage, f"{job.output.run}/model")
        digest = job.write(corpus, model)
        job.facts |= facts | {"relabelled": digest.tally["relabelled"]}
        return job.publish(digest, model)
