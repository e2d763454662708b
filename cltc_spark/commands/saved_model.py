"""A model's folder as a classifier or a clusterer. It needs no Spark."""

from cltc_spark.errors import UserError
from cltc_spark.models.protocol import Model
from cltc_spark.models.stored import StoredModel
from cltc_spark.storage import Storage


def load_model(storage: Storage, folder: str) -> Model:
    """Imports only the kind that is needed, as each takes a tenth of a second."""
    stored = StoredModel.load(storage, folder)
    if stored.kind == "cluster":
        from cltc_spark.cluster.model import Clusterer

        return Clusterer.from_stored(stored)
    from cltc_spark.classify.model import Classifier

    return Classifier.from_stored(stored)


def answering(model: Model, *, vectors: bool) -> Model:
    """The model that gives the column `vector`, or does not."""
    if model.table == "assignments":
        from cltc_spark.cluster.model import Clusterer

        assert isinstance(model, Clusterer)
        return model.answering(vectors=vectors)
    if vectors:
        raise UserError("--vectors needs a model of `cluster`, and this one classifies: drop it, or give such a model")
    return model
