"""Fitted Spark ML stages. Their folders are the command's model folders, with Spark's metadata beside."""

import os
from typing import Any, ClassVar, Self

from pyspark.ml import Model as SparkModel
from pyspark.ml.util import DefaultParamsReader, DefaultParamsWriter, MLReadable, MLReader, MLWritable, MLWriter
from pyspark.sql import DataFrame, SparkSession

from cltc_spark.api.params import ClustererModelOptions, FrameOptions, Stage, storage_of
from cltc_spark.api.transform import with_answers
from cltc_spark.classify.model import Classifier
from cltc_spark.cluster.model import Clusterer
from cltc_spark.commands.saved_model import answering
from cltc_spark.errors import UserError
from cltc_spark.models.protocol import Model
from cltc_spark.models.stored import StoredModel
from cltc_spark.output.outcomes import answer_schema
from cltc_spark.readers.records import Schema
from cltc_spark.storage import Storage
from cltc_spark.storage.pointer import through_pointer


class FittedStage(Stage, SparkModel, MLWritable, MLReadable[Any]):
    kind: ClassVar[str]
    model_class: ClassVar[type[Classifier] | type[Clusterer]]
    appended: ClassVar[dict[str, str]]  # the result table's name for a column -> the DataFrame's. The rest follow

    def __init__(self, model: Model, summary: dict[str, Any] | None = None, **options: Any) -> None:
        super().__init__(**options)
        self.model = model
        self.summary = summary or {}  # a TrainingSummary, as JSON

    def write(self) -> MLWriter:
        return _Writer(self)

    @classmethod
    def read(cls) -> MLReader[Self]:
        return _Reader(cls)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        return cls.read().load(os.fspath(path))

    def save(self, path: str | os.PathLike[str]) -> None:
        self.write().save(os.fspath(path))

    def _transform(self, dataset: DataFrame) -> DataFrame:
        options: FrameOptions = self._options()
        model = answering(self.model, vectors=isinstance(options, ClustererModelOptions) and options.vectors)
        prefix, taken = options.output_prefix or "", {name.lower() for name in dataset.columns}
        names = {column: prefix + name for column, name in self.appended.items()}
        for column in (name for name in answer_schema(model).names if name not in names):
            name = column
            while (prefix + name).lower() in taken:  # users' own tables have names such as `reviewed`
                name = f"{self.appended[self.model.answer_column]}_{name}"
            names[column] = prefix + name
        columns = {field: name for field, name in options.columns.items() if field not in ("label", "pair_id")}
        return with_answers(dataset, Schema(columns), model, names)


class CrossLanguageClassifierModel(FittedStage, options=FrameOptions):
    """Appends `prediction`, `confidence`, `probabilities`, `evidence`, `prediction_lang` and `prediction_reject`.

    Then come `first_label`, `stray` and `reviewed`, with `prediction_` before a name that the DataFrame has.
    """

    kind, model_class = "classify", Classifier
    appended: ClassVar = {
        "label": "prediction",
        "confidence": "confidence",
        "probabilities": "probabilities",
        "evidence": "evidence",
        "lang": "prediction_lang",
        "reason": "prediction_reject",
    }


class CrossLanguageClustererModel(FittedStage, options=ClustererModelOptions):
    """Appends `cluster`, `similarity`, `cluster_lang`, `cluster_reject`, `cluster_runner_up` and `cluster_evidence`.

    Then come the other columns of `assignments`, such as `outlier`, with `cluster_` before a name that is taken.
    """

    kind, model_class = "cluster", Clusterer
    appended: ClassVar = {
        "cluster": "cluster",
        "similarity": "similarity",
        "lang": "cluster_lang",
        "reason": "cluster_reject",
        "runner_up": "cluster_runner_up",
        "evidence": "cluster_evidence",
    }


class _Writer(MLWriter):
    def __init__(self, stage: FittedStage) -> None:
        super().__init__()
        self._stage = stage

    def saveImpl(self, path: str) -> None:
        storage, folder = _located(self.sparkSession, path)
        if storage.of(folder).children(folder):
            raise UserError(f"{path} is not empty: name a new folder, or use write().overwrite()")
        self._stage.model.stored().save(storage, folder)
        DefaultParamsWriter.saveMetadata(self._stage, path, self.sc, {"summary": self._stage.summary})


class _Reader(MLReader[Any]):
    def __init__(self, stage_class: type[FittedStage]) -> None:
        super().__init__()
        self._class = stage_class

    def load(self, path: str) -> FittedStage:
        storage, folder = _located(self.sparkSession, path)
        folder = through_pointer(storage, folder)
        stored = StoredModel.load(storage, folder)
        if stored.kind != self._class.kind:
            raise UserError(f"{path} is a model of `{stored.kind}`, which {self._class.__name__} cannot load")
        stage = self._class(self._class.model_class.from_stored(stored))
        if storage.of(folder).stat(f"{folder}/metadata"):  # a command's model has none
            metadata = DefaultParamsReader.loadMetadata(path, self.sc)
            stage._resetUid(metadata["uid"])
            stage.setParams(**metadata["paramMap"]).summary = metadata["summary"]
        return stage


def _located(session: SparkSession, path: str) -> tuple[Storage, str]:
    """As Spark reads the path, since it stores its metadata there. Its working folder need not be Python's."""
    storage = storage_of(session)
    return storage, storage.locate(storage.as_hadoop_reads(path))
