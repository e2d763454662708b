"""Trained clusters, which place any document on its own."""

from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pyarrow as pa

from cltc_spark.cluster.default.naive_bayes import Topics
from cltc_spark.cluster.describe.identity import Identities
from cltc_spark.cluster.describe.keywords import Keyword
from cltc_spark.cluster.describe.layout import positions
from cltc_spark.cluster.paper.kmeans import Centres
from cltc_spark.cluster.paper.space import Space
from cltc_spark.cluster.shared.weighting import Weighting
from cltc_spark.maths.arrays import Floats
from cltc_spark.maths.rows import Rows
from cltc_spark.models.stored import StoredModel
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.vocabulary import Vocabulary

_NAME_WORDS = 3


@dataclass(frozen=True)
class Clusterer:
    table: ClassVar[str] = "assignments"
    answer_column: ClassVar[str] = "cluster"
    score_column: ClassVar[str] = "similarity"

    text: TextSettings
    vocabulary: Vocabulary  # with translations
    method: str
    weighting: Weighting
    clusters: Topics | Centres
    identities: Identities
    keywords: list[dict[str, list[Keyword]]]  # by language, in the order of `identities.ids`
    angles: Floats  # of the clusters on the map

    @property
    def width(self) -> int:
        return len(self.identities.ids)

    def answer(self, rows: Rows, ids: pa.ChunkedArray | None = None) -> pa.Table:
        weighted = self.weighting.rows(rows)
        cluster, cosines = self.clusters.place(weighted), self.clusters.cosines(weighted.counts)
        x, y = positions(cosines, cluster, self.angles)
        return pa.table(
            {
                "cluster": pa.array(np.array(self.identities.ids, np.int32)[cluster], mask=~cosines.any(axis=1)),
                "similarity": cosines[np.arange(len(rows)), cluster].astype(np.float32),
                "map_x": x.astype(np.float32),
                "map_y": y.astype(np.float32),
            }
        )

    def tally(self, answers: pa.Table) -> Counter[Any]:
        return Counter()

    def abridged(self, answers: pa.Table) -> pa.Table:
        return answers

    def names(self) -> dict[str, str]:
        """By id, each cluster's first keywords in each language."""
        return {
            str(cluster): " / ".join(
                ", ".join(str(keyword["word"]) for keyword in words[:_NAME_WORDS]) for words in found.values() if words
            )
            for cluster, found in zip(self.identities.ids, self.keywords, strict=True)
        }

    def stored(self) -> StoredModel:
        weighting, clusters = self.weighting, self.clusters
        arrays = {"idf": weighting.idf[:, None]}
        parameters = {
            "method": self.method,
            "top_words": weighting.top_words,
            "identities": asdict(self.identities),
            "keywords": self.keywords,
            "angles": self.angles.tolist(),
        }
        if weighting.entropy is not None:
            arrays["entropy"] = weighting.entropy[:, None]
        if isinstance(clusters, Topics):
            arrays["profiles"], parameters["sizes"] = clusters.profiles, clusters.sizes.tolist()
        else:
            arrays["centres"] = clusters.weights.T
            if clusters.space.word_vectors is not None:
                arrays["word_vectors"] = clusters.space.word_vectors
        return StoredModel("cluster", self.text, self.vocabulary, arrays, parameters)

    @classmethod
    def from_stored(cls, stored: StoredModel) -> Self:
        arrays, parameters = stored.arrays, stored.parameters
        entropy = arrays["entropy"][:, 0] if "entropy" in arrays else None
        return cls(
            stored.text,
            stored.vocabulary,
            parameters["method"],
            Weighting(arrays["idf"][:, 0], entropy, parameters["top_words"]),
            Topics(arrays["profiles"], np.array(parameters["sizes"]), stored.vocabulary.language)
            if "profiles" in arrays
            else Centres(Space(arrays.get("word_vectors")), arrays["centres"].T),
            Identities(**parameters["identities"]),
            parameters["keywords"],
            np.array(parameters["angles"]),
        )
