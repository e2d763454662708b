"""A trained classifier: labels, probabilities and deciding words."""

import functools
from collections import Counter
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.classify.linear import Linear
from cltc_spark.classify.naive_bayes import Floats, posteriors
from cltc_spark.corpus.models import StoredModel
from cltc_spark.maths.ranking import largest_in_rows
from cltc_spark.maths.rows import Rows
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.vocabulary import Vocabulary

EVIDENCE_WORDS = 5
STRONGEST_WORDS = 12
CONFIDENCE_BINS = 10


@dataclass(frozen=True)
class Classifier:
    table: ClassVar[str] = "predictions"
    answer_column: ClassVar[str] = "label"
    score_column: ClassVar[str] = "confidence"

    text: TextSettings
    vocabulary: Vocabulary  # with translations
    method: str
    classes: tuple[str, ...]
    first: Linear  # before refinement
    final: Linear

    def answer(self, rows: Rows) -> pa.Table:
        probabilities = posteriors(self.final.scores(rows))
        chosen = probabilities.argmax(axis=1)
        return pa.table(
            {
                "label": self._names(chosen, self.final.knows(rows)),
                "confidence": probabilities.max(axis=1),
                "probabilities": self._by_class(probabilities),
                "evidence": self._evidence(rows.counts, chosen),
                "first_label": self._names(self.first.scores(rows).argmax(axis=1), self.first.knows(rows)),
            }
        )

    def tally(self, answers: pa.Table) -> Counter[Any]:
        """Keys: "relabelled" by refinement, and ("confidence", bin)."""
        bins = np.minimum(np.asarray(answers["confidence"]) * CONFIDENCE_BINS, CONFIDENCE_BINS - 1).astype(int)
        tally: Counter[Any] = Counter({("confidence", place): n for place, n in enumerate(np.bincount(bins).tolist())})
        tally["relabelled"] = pc.sum(pc.not_equal(answers["label"], answers["first_label"])).as_py() or 0
        return tally

    def strongest_words(self) -> dict[str, dict[str, list[dict[str, Any]]]]:
        """By class and language: the words, with translations, that are both telling and widespread."""
        strength = self._advantages * np.log1p(self.vocabulary.documents)[:, None] ** 2
        shown = self.vocabulary.table.select(["word", "translation"])
        strongest: dict[str, dict[str, list[dict[str, Any]]]] = {name: {} for name in self.classes}
        for place, language in enumerate(self.vocabulary.languages):
            span = self.vocabulary.span(place)
            best = largest_in_rows(sparse.csr_array(strength[span].T), STRONGEST_WORDS)
            for name, columns in zip(self.classes, np.split(best.indices, best.indptr[1:-1]), strict=True):
                strongest[name][language] = shown.take(span.start + columns).to_pylist()
        return strongest

    def stored(self) -> StoredModel:
        arrays = {"first_weights": self.first.weights, "weights": self.final.weights}
        parameters = {
            "method": self.method,
            "classes": self.classes,
            "first_bias": self.first.bias.tolist(),
            "bias": self.final.bias.tolist(),
        }
        return StoredModel("classify", self.text, self.vocabulary, arrays, parameters)

    @classmethod
    def from_stored(cls, stored: StoredModel) -> Self:
        arrays, parameters = stored.arrays, stored.parameters
        first = Linear(arrays["first_weights"], np.array(parameters["first_bias"]))
        final = Linear(arrays["weights"], np.array(parameters["bias"]))
        return cls(stored.text, stored.vocabulary, parameters["method"], tuple(parameters["classes"]), first, final)

    @functools.cached_property
    def _advantages(self) -> Floats:
        """How much more a word says for a class than for the average class."""
        return np.asarray(self.final.weights - self.final.weights.mean(axis=1, keepdims=True), np.float32)

    def _names(self, chosen: NDArray[np.intp], known: NDArray[np.bool_]) -> pa.Array:
        return pa.array(self.classes, pa.string()).take(pa.array(chosen, mask=~known))

    def _by_class(self, probabilities: Floats) -> pa.Array:
        documents, classes = probabilities.shape
        names = pa.array(self.classes, pa.string()).take(np.tile(np.arange(classes), documents))
        return pa.MapArray.from_arrays(np.arange(documents + 1, dtype=np.int32) * classes, names, probabilities.ravel())

    def _evidence(self, features: sparse.csr_array, chosen: NDArray[np.intp]) -> pa.Array:
        support = features.data * self._advantages[features.indices, np.repeat(chosen, np.diff(features.indptr))]
        best = largest_in_rows(
            sparse.csr_array((support, features.indices, features.indptr), features.shape), EVIDENCE_WORDS
        )
        words = self.vocabulary.table.select(["word", "translation"]).take(best.indices)
        fields = [*(column.combine_chunks() for column in words.columns), pa.array(best.data, pa.float32())]
        structs = pa.StructArray.from_arrays(fields, ["word", "translation", "weight"])
        return pa.ListArray.from_arrays(best.indptr.astype(np.int32), structs)
