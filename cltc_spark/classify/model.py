"""A trained classifier: labels, probabilities and deciding words."""

import functools
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.classify.corrections import Corrections
from cltc_spark.classify.decision import Decider
from cltc_spark.classify.diagnostics import Diagnostics, diagnose, tally_probabilities
from cltc_spark.classify.naive_bayes import one_hot
from cltc_spark.classify.version_1 import Version1Decider
from cltc_spark.maths.arrays import Floats, Matrix, for_each_entry, scaled_rows, with_values
from cltc_spark.maths.ranking import largest_in_rows
from cltc_spark.maths.rows import Rows
from cltc_spark.models.stored import FORMAT_VERSION, StoredModel
from cltc_spark.output.stats import RunStats
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.vocabulary import Vocabulary, places_in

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
    decider: Decider
    other_label: str | None = None
    corrections: Corrections = field(default_factory=Corrections)
    format_version: int = FORMAT_VERSION  # in which it was first stored

    @property
    def labels(self) -> tuple[str, ...]:
        """The possible answers."""
        return self.classes if self.other_label in (None, *self.classes) else (*self.classes, str(self.other_label))

    @property
    def width(self) -> int:
        return len(self.labels)

    @property
    def is_calibrated(self) -> bool:
        """Whether a confidence can be read as the chance that the label is right."""
        return self.method == "default" and self.format_version >= 2

    def answer(self, rows: Rows, ids: pa.ChunkedArray | None = None) -> pa.Table:
        other = None if self.other_label is None else self.labels.index(self.other_label)
        decision = self.decider.decide(rows, other)
        probabilities, confidence = decision.probabilities, decision.confidence
        corrected = self.corrections.labels(rows.fingerprint, ids)
        reviewed = corrected >= 0
        probabilities[reviewed], confidence[reviewed] = one_hot(corrected[reviewed], self.width), 1
        chosen = probabilities.argmax(axis=1)
        stray = [None] * len(rows) if decision.stray is None else np.where(reviewed, chosen == other, decision.stray)
        return pa.table(
            {
                "label": self._names(chosen, decision.known | reviewed),
                "confidence": confidence,
                "probabilities": self._by_label(probabilities),
                "evidence": self._evidence(decision.features, chosen),
                "first_label": self._names(np.maximum(decision.first, 0), decision.first >= 0),
                "stray": pa.array(stray, pa.float64()),
                "reviewed": reviewed,
            }
        )

    def tally(self, answers: pa.Table) -> Counter[Any]:
        """Keys: "relabelled" by refinement, ("confidence", bin), ("reviewed", label), and those of the diagnostics."""
        confidence, reviewed = np.asarray(answers["confidence"]), np.asarray(answers["reviewed"])
        bins = np.minimum(confidence * CONFIDENCE_BINS, CONFIDENCE_BINS - 1).astype(int)
        tally: Counter[Any] = Counter({("confidence", place): n for place, n in enumerate(np.bincount(bins).tolist())})
        changed = pc.not_equal(answers["label"], answers["first_label"])
        tally["relabelled"] = pc.sum(changed.filter(~reviewed)).as_py() or 0
        if self.is_calibrated:
            probabilities, chosen = self._unpacked(answers)
            tally.update(("reviewed", label) for label in chosen[reviewed].tolist())
            tally.update(tally_probabilities(probabilities, chosen, confidence))
        return tally

    def diagnostics(self, stats: RunStats) -> Diagnostics:
        """The expected accuracy, the classes that seem absent and the pairs that are hard to tell."""
        return (
            diagnose(stats.tally, stats.by_answer(), self.classes) if self.is_calibrated else Diagnostics(None, [], [])
        )

    def abridged(self, answers: pa.Table) -> pa.Table:
        """With `runner_up` in place of `probabilities`."""
        probabilities, chosen = self._unpacked(answers)
        others = np.where(np.arange(self.width) == chosen[:, None], 0, probabilities)
        runner_up = self._names(others.argmax(axis=1), others.max(axis=1) > 0)
        return answers.drop_columns("probabilities").append_column("runner_up", runner_up)

    def strongest_words(self) -> dict[str, dict[str, list[dict[str, Any]]]]:
        """By class and language: the words, with translations, that are both telling and widespread."""
        strength = scaled_rows(self._advantages, np.log1p(self.vocabulary.documents, dtype=np.float32) ** 2)
        shown = self.vocabulary.table.select(["word", "translation"])
        strongest: dict[str, dict[str, list[dict[str, Any]]]] = {name: {} for name in self.labels}
        for place, language in enumerate(self.vocabulary.languages):
            span = self.vocabulary.span(place)
            best = largest_in_rows(sparse.csr_array(strength[span, : self.width].T), STRONGEST_WORDS)
            for name, columns in zip(self.labels, np.split(best.indices, best.indptr[1:-1]), strict=True):
                strongest[name][language] = shown.take(span.start + columns).to_pylist()
        return strongest

    def stored(self) -> StoredModel:
        arrays, parameters = self.decider.stored()
        parameters = {"method": self.method, "classes": self.classes, "other_label": self.other_label} | parameters
        if self.corrections.by_text:
            parameters["corrections"] = self.corrections.stored()
        return StoredModel("classify", self.text, self.vocabulary, arrays, parameters, self.format_version)

    @classmethod
    def from_stored(cls, stored: StoredModel) -> Self:
        parameters = stored.parameters
        decider = (Version1Decider if "credence" in parameters else Decider).from_stored(stored.arrays, parameters)
        method, classes, other_label = parameters["method"], tuple(parameters["classes"]), parameters["other_label"]
        corrections = Corrections.from_stored(parameters.get("corrections", {}))
        version = stored.format_version
        return cls(stored.text, stored.vocabulary, method, classes, decider, other_label, corrections, version)

    @functools.cached_property
    def _advantages(self) -> Matrix:
        """How much more a word says for each label than for the average class, which with sparse weights is nil."""
        weights = self.decider.final.weights
        if isinstance(weights, sparse.csr_array):
            return weights
        average = weights[:, : len(self.classes)].mean(axis=1, keepdims=True)
        return np.asarray(weights[:, : len(self.labels)] - average, np.float32)

    def _names(self, chosen: NDArray[np.intp], known: NDArray[np.bool_]) -> pa.Array:
        return pa.array(self.labels, pa.string()).take(pa.array(chosen, mask=~known))

    def _by_label(self, probabilities: Floats) -> pa.Array:
        documents, labels = probabilities.shape
        names = pa.array(self.labels, pa.string()).take(np.tile(np.arange(labels), documents))
        return pa.MapArray.from_arrays(np.arange(documents + 1, dtype=np.int32) * labels, names, probabilities.ravel())

    def _unpacked(self, answers: pa.Table) -> tuple[Floats, NDArray[np.intp]]:
        """The probabilities as documents × labels, and each document's place among the labels."""
        maps = answers["probabilities"].combine_chunks()
        values = np.asarray(maps.items)[maps.offsets[0].as_py() : maps.offsets[-1].as_py()]
        return values.reshape(-1, self.width), places_in(self.labels, answers["label"]).astype(np.intp)

    def _evidence(self, features: sparse.csr_array, chosen: NDArray[np.intp]) -> pa.Array:
        entries = (features.indices, for_each_entry(features, chosen))
        support = features.data * (self._advantages[entries] if features.nnz else 0)
        best = largest_in_rows(with_values(features, support), EVIDENCE_WORDS)
        words = self.vocabulary.table.select(["word", "translation"]).take(best.indices)
        fields = [*(column.combine_chunks() for column in words.columns), pa.array(best.data, pa.float32())]
        structs = pa.StructArray.from_arrays(fields, ["word", "translation", "weight"])
        return pa.ListArray.from_arrays(best.indptr.astype(np.int32), structs)
