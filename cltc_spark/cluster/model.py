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
from cltc_spark.cluster.describe.names import name_parts
from cltc_spark.cluster.describe.petals import petal_positions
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
    """A `Model`. Inside it the clusters are numbered from 0, and `identities.ids` has the ids that users see."""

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
        scores[np.arange(len(rows)), labels] = -np.inf
        cosines = self.predictor.cosines(weighted.counts)
        matches_nothing = ~cosines.any(axis=1)
        x, y = self._positions(weighted.counts, cosines, labels)
        cluster_ids = np.array(self.identities.ids, np.int32)
        answers = pa.table(
            {
                "cluster": pa.array(cluster_ids[labels], mask=matches_nothing),
                "similarity": cosines[np.arange(len(rows)), labels].astype(np.float32),
                "map_x": x.astype(np.float32),
                "map_y": y.astype(np.float32),
                "runner_up": pa.array(cluster_ids[scores.argmax(axis=1)], mask=np.full(len(rows), self.width == 1)),
                "evidence": evidence(weighted.counts, self._centred_weights, labels, self.vocabulary),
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
        return Counter()

    def abridged(self, answers: pa.Table) -> pa.Table:
        return answers.drop_columns("vector") if self.gives_vectors else answers

    def names(self) -> dict[str, str]:
        """By id, each cluster's first keywords in one or two languages."""
        return {cluster: " / ".join(parts.values()) for cluster, parts in self.name_parts().items()}

    def name_parts(self) -> dict[str, dict[str, str]]:
        """By id and language."""
        clusters = zip(self.identities.ids, self.keywords, self.identities.signatures, strict=True)
        return {str(one): name_parts(words, signature, self.gloss_language) for one, words, signature in clusters}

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
            parameters["sizes"] = predictor.sizes.tolist()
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
            sizes = np.array(parameters["sizes"])
            predictor = NaiveBayes(arrays["profiles"], sizes, stored.vocabulary.language, arrays.get("word_votes"))
        else:
            predictor = NearestCentre(VectorSpace(arrays.get("word_vectors")), arrays["centres"].T)
        return cls(
            stored.text,
            stored.vocabulary,
            parameters["method"],
            Weighting(arrays["idf"][:, 0], entropy, parameters["top_words"]),
            predictor,
            Identities(**parameters["identities"]),
            parameters["keywords"],
            Layout.from_json(parameters["layout"]) if "layout" in parameters else np.array(parameters["angles"]),
            arrays.get("projection", arrays.get("word_vectors")),
            parameters.get("gloss_language"),
        )
