"""`cltc predict`."""

from typing import Any

from cltc_spark.classify.model import Classifier
from cltc_spark.cluster.describe.layout import Layout
from cltc_spark.cluster.describe.table import count_outliers
from cltc_spark.cluster.model import Clusterer
from cltc_spark.commands.runner import running
from cltc_spark.commands.saved_model import answering, load_model
from cltc_spark.search.run_words import keep_words
from cltc_spark.settings import PredictJob
from cltc_spark.storage.pointer import through_pointer

_EARLIER_MAP = "the model is an earlier release's, whose map draws the topics apart even where they overlap"


def run(options: PredictJob) -> dict[str, Any]:
    with running("predict", options) as job:
        folder = through_pointer(job.storage, job.storage.locate(options.model))
        model = answering(load_model(job.storage, folder), vectors=options.vectors)
        if isinstance(model, Clusterer):
            job.record.topic_names = model.names()
            if not isinstance(model.layout, Layout):
                job.record.notes.append(_EARLIER_MAP)
        corpus = job.read(model.text, [folder])
        keep_words(job.storage, model, folder, job.output.run)
        stats = job.write(corpus, model)
        if isinstance(model, Clusterer):
            job.record.outliers = count_outliers(model, stats)
        if isinstance(model, Classifier):
            model.diagnostics(stats).add_to(job.record)
        return job.publish(stats, model)
