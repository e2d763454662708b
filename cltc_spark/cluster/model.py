"""The fitted model of any clustering method: it assigns documents to clusters, and can be stored."""

import functools
from collections import Counter
from dataclasses import asdict, dataclass, replace
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
import pyarrow as pa
from scipy import sparse

from cltc_spark.cluster.default.naive_bayes import NaiveBayes
from cltc_spark.cluster.describe.identity import Identities
from cltc_spark.cluster.describe.keywords import Keyword
from cltc_spark.cluster.describe.layout import MAP_DIMENSIONS, Layout
from cltc_spark.cluster.describe.named_clusters import NamedClusters
from cltc_spark.cluster.describe.outliers import OutlierRule
from cltc_spark.cluster.describe.petals import petal_positions
from cltc_spark.cluster.describe.topics import Topics
from cltc_spark.cluster.describe.vectors import latent_vectors, vector_column
from cltc_spark.cluster.paper.kmeans import NearestCentre
from cltc_spark.cluster.paper.space import VectorSpace
from cltc_spark.cluster.shared.weighting import Weighting
from cltc_spark.errors import UserError
from cltc_spark.maths.arrays import Floats, Integers
from cltc_spark.maths.rows import Rows
from cltc_spark.models.evidence import evidence
from cltc_spark.models.stored import StoredModel
from cltc_spark.settings import require_latent_space
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.vocabulary import Vocabulary

# The two rules for assigning documents that a stored model can hold. Any method can build either from `ClusterSums`.
Predictor: TypeAlias = NaiveBayes | NearestCentre


@dataclass(frozen=True)
class Clusterer:
    """A `Model`. Inside it the clusters are numbered from 0, and `identities.ids` has their ids. Users see `topics`."""

    table: ClassVar[str] = "assignments"
    answer_column: ClassVar[str] = "cluster"
    score_column: ClassVar[str] = "similarity"

    text: TextSettings
    vocabulary: Vocabulary  # with translations
    method: str
    weighting: Weighting
    predictor: Predictor
    identities: Identities
    keywords: list[dict[str, list[Keyword]]]  # for each cluster, by language
    layout: Layout | Floats  # the map. A model of an earlier release has its clusters' angles instead
    projection: Floats | None  # words × dimensions: the latent space. Such a model may lack it
    topics: Topics
    outliers: OutlierRule | None  # a model of an earlier release has none
    gloss_language: str | None = None  # the reader's; a model of an earlier release has none
    gives_vectors: bool = False  # set by `answering`, and not stored

    @property
    def width(self) -> int:
        return len(self.identities.ids)

    def answering(self, *, vectors: bool) -> Self:
        """The model to answer with, but not to store: without `vectors` it keeps only the map's dimensions."""
        if not vectors:
            return self if self.projection is None else replace(self, projection=self.projection[:, :MAP_DIMENSIONS])
        require_latent_space(self.method)
        if self.projection is None:
            raise UserError(
                "--vectors needs a latent space, which this model of an earlier release lacks: cluster again"
            )
        return replace(self, gives_vectors=True)

    def answer(self, rows: Rows, ids: pa.ChunkedArray | None = None) -> pa.Table:
        weighted = self.weighting.transform_rows(rows)
        labels, scores = self.predictor.predict(weighted), self.predictor.scores(weighted)
        topic_ids = self._topic_ids
        scores[topic_ids[labels, None] == topic_ids] = -np.inf
        cosines = self.predictor.cosines(weighted.counts)
        matches_nothing = ~cosines.any(axis=1)
        x, y = self._positions(weighted.counts, cosines, labels)
        has_one_topic, of_topics = len(self.topics.fine) == 1, self._topic_columns.take(labels)
        answers = pa.table(
            {
                "cluster": pa.array(topic_ids[labels], mask=matches_nothing),
                "similarity": cosines[np.arange(len(rows)), labels].astype(np.float32),
                "map_x": x.astype(np.float32),
                "map_y": y.astype(np.float32),
                "runner_up": pa.array(topic_ids[scores.argmax(axis=1)], mask=np.full(len(rows), has_one_topic)),
                "evidence": evidence(weighted.counts, self._centred_weights, labels, self.vocabulary),
                "outlier": self.outliers.marks(weighted, cosines) if self.outliers else pa.nulls(len(rows), pa.bool_()),
                **dict(zip(of_topics.column_names, of_topics.columns, strict=True)),
            }
        )
        if self.gives_vectors and self.projection is not None:
            return answers.append_column("vector", vector_column(latent_vectors(weighted.counts, self.projection)))
        return answers

    def _positions(self, weighted: sparse.csr_array, cosines: Floats, labels: Integers) -> tuple[Floats, Floats]:
        if not isinstance(self.layout, Layout):
            return petal_positions(cosines, labels, self.layout)
        assert self.projection is not None
        x, y = self.layout.positions(latent_vectors(weighted, self.projection[:, :MAP_DIMENSIONS])).T
        return x, y

    def tally(self, answers: pa.Table) -> Counter[Any]:
        """("cluster", id) counts a cluster's own documents, and ("outliers", id) a topic's outliers."""
        outliers = answers["cluster"].filter(answers["outlier"])
        counts = Counter(("cluster", cluster) for cluster in answers["unmerged_cluster"].to_pylist())
        return counts + Counter(("outliers", topic) for topic in outliers.to_pylist())

    def abridged(self, answers: pa.Table) -> pa.Table:
        return answers.drop_columns(["cluster_name", "broad_name", *["vector"] * self.gives_vectors])

    def names(self) -> dict[str, str]:
        """By id, each topic's name."""
        return {str(topic.id): topic.name for topic in self.topics.fine}

    def named_clusters(self) -> NamedClusters:
        return NamedClusters.of(self.identities, self.keywords)

    @functools.cached_property
    def _topic_columns(self) -> pa.Table:
        """A row for each cluster."""
        topics = self.topics.of_each(self.identities.ids)
        return pa.table(
            {
                "cluster_name": pa.array([topic.name for topic in topics], pa.string()),
                "broad_topic": pa.array([topic.broad_topic for topic in topics], pa.int32()),
                "broad_name": pa.array([topic.broad_name for topic in topics], pa.string()),
                "unmerged_cluster": pa.array(self.identities.ids, pa.int32()),
            }
        )

    @functools.cached_property
    def _topic_ids(self) -> Integers:
        return np.array([topic.id for topic in self.topics.of_each(self.identities.ids)], np.int32)

    @functools.cached_property
    def _centred_weights(self) -> Floats:
        weights = self.predictor.word_weights
        return np.asarray(weights - weights.mean(axis=1, keepdims=True), np.float32)

    def stored(self) -> StoredModel:
        weighting, predictor = self.weighting, self.predictor
        arrays = {"idf": weighting.idf[:, None]}
        parameters = {
            "method": self.method,
            "top_words": weighting.top_words,
            "identities": asdict(self.identities),
            "keywords": self.keywords,
            "topics": asdict(self.topics),
            "outliers": self.outliers and asdict(self.outliers),
            "gloss_language": self.gloss_language,
        }
        if isinstance(self.layout, Layout):
            parameters["layout"] = self.layout.to_json()
        else:
            parameters["angles"] = self.layout.tolist()
        if weighting.entropy is not None:
            arrays["entropy"] = weighting.entropy[:, None]
        if isinstance(predictor, NaiveBayes):
            arrays["profiles"] = predictor.smoothed_counts
            if predictor.word_votes is not None:
                arrays["word_votes"] = predictor.word_votes
            parameters["sizes"], parameters["prior_power"] = predictor.sizes.tolist(), predictor.prior_power
        else:
            arrays["centres"] = predictor.centres.T
            if predictor.space.word_vectors is not None:
                arrays["word_vectors"] = predictor.space.word_vectors
        if self.projection is not None and "word_vectors" not in arrays:  # which are then the projection
            arrays["projection"] = self.projection
        return StoredModel("cluster", self.text, self.vocabulary, arrays, parameters)

    @classmethod
    def from_stored(cls, stored: StoredModel) -> Self:
        arrays, parameters = stored.arrays, stored.parameters
        entropy = arrays["entropy"][:, 0] if "entropy" in arrays else None
        predictor: Predictor
        if "profiles" in arrays:
            sizes, votes = np.array(parameters["sizes"]), arrays.get("word_votes")
            power = parameters.get("prior_power", 1)  # a model of an earlier release has none
            predictor = NaiveBayes(arrays["profiles"], sizes, stored.vocabulary.language, votes, power)
        else:
            predictor = NearestCentre(VectorSpace(arrays.get("word_vectors")), arrays["centres"].T)
        identities, keywords = Identities(**parameters["identities"]), parameters["keywords"]
        topics, outliers, reader = map(parameters.get, ("topics", "outliers", "gloss_language"))
        return cls(
            stored.text,
            stored.vocabulary,
            parameters["method"],
            Weighting(arrays["idf"][:, 0], entropy, parameters["top_words"]),
            predictor,
            identities,
            keywords,
            Layout.from_json(parameters["layout"]) if "layout" in parameters else np.array(parameters["angles"]),
            arrays.get("projection", arrays.get("word_vectors")),
            Topics.from_json(topics) if topics else Topics.of_clusters(identities, keywords, reader),
            OutlierRule(**outliers) if outliers else None,
            reader,
        )
