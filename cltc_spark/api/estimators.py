"""The classifier and the clusterer as Spark ML estimators."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import asdict, fields
from typing import Any

from pyspark.ml import Estimator
from pyspark.ml.util import DefaultParamsReadable, DefaultParamsWritable
from pyspark.sql import DataFrame

from cltc_spark.api.models import CrossLanguageClassifierModel, CrossLanguageClustererModel
from cltc_spark.api.params import ClassifierOptions, ClustererModelOptions, ClustererOptions, Stage, storage_of
from cltc_spark.bridge.resources import Resources, load_resources
from cltc_spark.classify import fit as classify
from cltc_spark.classify.teaching.reviewed_file import read_reviewed
from cltc_spark.cluster import fit as cluster
from cltc_spark.cluster.describe.topics_file import read_topics
from cltc_spark.corpus.corpus import Corpus, VectorizedCorpus
from cltc_spark.corpus.encoding import with_encoder
from cltc_spark.corpus.frames import frame_batches
from cltc_spark.corpus.keywords import Phrase
from cltc_spark.ingest.roles import INPUT
from cltc_spark.ingest.small_tables import SmallTable
from cltc_spark.readers.columns import match_columns
from cltc_spark.readers.records import Schema
from cltc_spark.text.vocabulary import VocabularyRule


class _Trainer(Stage, DefaultParamsWritable, DefaultParamsReadable[Any]):
    def _frame_options(self) -> dict[str, Any]:
        """Those that the fitted stage takes over."""
        names = {setting.name for setting in fields(ClustererModelOptions)}
        return {name: value for name, value in self._given().items() if name in names}


class CrossLanguageClassifier(_Trainer, Estimator[CrossLanguageClassifierModel], options=ClassifierOptions):
    """Learns from the rows that have a label, and refines on those whose label is null.

    Keywords are the options of `cltc classify`, such as `method`, `glossary`, `other_label` and `text_column`.
    With `classes`, no row needs a label. `reviewed` corrects rows by their ids.
    """

    def _fit(self, dataset: DataFrame) -> CrossLanguageClassifierModel:
        options: ClassifierOptions = self._options()
        storage, columns = storage_of(dataset.sparkSession), options.columns
        reviewed = [read_reviewed(SmallTable.named(storage, "--reviewed", path), columns) for path in options.reviewed]
        resources, phrases = classify.resources_for(storage, options)
        needs = ["content", "id"] if reviewed else ["content"]
        if not options.classes or "label" in match_columns(dataset.columns, Schema(columns)):
            needs.append("label")
        schema, rule = Schema(columns, tuple(needs)), classify.vocabulary_rule(options)
        with _corpus(dataset, schema, rule, resources, options.partitions, phrases) as corpus:
            if not any(corpus.labelled.documents.values()) and options.classes:
                corpus.require_documents(INPUT)
            model, summary, _ = classify.fit(corpus, options, reviewed)
        return CrossLanguageClassifierModel(model, asdict(summary), **self._frame_options())


class CrossLanguageClusterer(_Trainer, Estimator[CrossLanguageClustererModel], options=ClustererOptions):
    """Groups the rows of all languages by topic.

    Keywords are the options of `cltc cluster`, such as `clusters`, `method`, `glossary` and `text_column`.
    """

    def _fit(self, dataset: DataFrame) -> CrossLanguageClustererModel:
        options: ClustererOptions = self._options()
        storage = storage_of(dataset.sparkSession)
        names = read_topics(SmallTable.named(storage, "--topics", options.topics)) if options.topics else None
        resources = load_resources(storage, options, cluster.text_defaults(options))
        rule = cluster.vocabulary_rule(options)
        with _corpus(dataset, Schema(options.columns), rule, resources, options.partitions) as corpus:
            corpus.require_documents(INPUT)
            model, summary = cluster.fit(corpus, options, names=names)
        return CrossLanguageClustererModel(model, asdict(summary), **self._frame_options())


@contextlib.contextmanager
def _corpus(
    frame: DataFrame,
    schema: Schema,
    rule: VocabularyRule,
    resources: Resources,
    partitions: int | None,
    phrases: Sequence[Phrase] = (),
) -> Iterator[VectorizedCorpus]:
    with contextlib.ExitStack() as cleanup:
        batches = frame_batches(frame, schema, resources.text, cleanup, partitions)
        corpus = Corpus(batches, resources.text, cleanup).vectorize(rule, resources, phrases)
        yield with_encoder(corpus, resources.encoder) if resources.encoder else corpus
