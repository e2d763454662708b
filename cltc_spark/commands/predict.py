"""`cltc predict`."""

from cltc_spark.classify.model import Classifier
from cltc_spark.commands.runner import running
from cltc_spark.corpus.models import StoredModel
from cltc_spark.output.folder import through_pointer
from cltc_spark.settings import PredictJob


def run(options: PredictJob) -> None:
    with running("predict", options) as job:
        folder = through_pointer(job.storage, job.storage.locate(options.model))
        model = Classifier.from_stored(StoredModel.load(job.storage, folder))
        corpus = job.read(model.text, [folder])
        job.publish(job.write(corpus, model), model)
