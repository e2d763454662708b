"""A trained classifier of any method: its result columns, their statistics, and its stored form."""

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
from cltc_spark.classify.default.version_1 import STRAY_SHARE_KEY, Version1Decider
from cltc_spark.classify.diagnostics import Diagnostics, diagnose, tally_probabilities
from cltc_spark.classify.labels import LabelSet, one_hot
from cltc_spark.maths.arrays import Floats, Matrix, scaled_rows
from cltc_spark.maths.ranking import largest_in_rows
from cltc_spark.maths.rows import Rows
from cltc_spark.models.evidence import evidence
from cltc_spark.models.stored import FORMAT_VERSION, StoredModel
from cltc_spark.output.stats import MILLIONTHS, RunStats
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.vocabulary import Vocabulary, places_in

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
    gloss_language: str | None = None  # the reader's; a model of an earlier release has none

    @property
    def label_set(self) -> LabelSet:
        return LabelSet(self.classes, self.other_label)

    @property
    def labels(self) -> tuple[str, ...]:
        """The possible answers."""
        return self.label_set.names

    @property
    def width(self) -> int:
        return len(self.labels)

    @property
    def is_calibrated(self) -> bool:
        """Whether a confidence can be read as the chance that the label is right."""
        return self.method == "default" and self.format_version >= 2

    def answer(self, rows: Rows, ids: pa.ChunkedArray | None = None) -> pa.Table:
        """The result columns of docs/outputs.md. A reviewed document gets its reviewed label, with probability 1."""
        other_index = self.label_set.other_index
        decision = self.decider.decide(rows, other_index)
        probabilities, confidence = decision.probabilities, decision.confidence
        corrected = self.corrections.labels(rows.fingerprint, ids)
        is_reviewed = corrected >= 0
        probabilities[is_reviewed] = one_hot(corrected[is_reviewed], self.width)
        confidence[is_reviewed] = 1
        predicted = probabilities.argmax(axis=1)
        if decision.stray is None:
            stray = pa.nulls(len(rows), pa.float64())
        else:
            stray = pa.array(np.where(is_reviewed, predicted == other_index, decision.stray), pa.float64())
        return pa.table(
            {
                "label": self._names(predicted, decision.has_known_word | is_reviewed),
                "confidence": confidence,
                "probabilities": self._probability_maps(probabilities),
                "evidence": evidence(decision.documents, self._centred_weights, predicted, self.vocabulary),
                "first_label": self._names(np.maximum(decision.first_label, 0), decision.first_label >= 0),
                "stray": stray,
                "reviewed": is_reviewed,
            }
        )

    def tally(self, answers: pa.Table) -> Counter[Any]:
        """One batch's counts for the run record. The keys are those of `tally_probabilities`, and these.

        "relabelled"                 documents that refinement moved to another class: not strays, and not reviewed
        ("confidence", bin)          a histogram of the confidence
        ("reviewed", label index)    reviewed documents
        "stray"                      Σ P(stray) in millionths, if there is no label for strays
        """
        confidence, is_reviewed = np.asarray(answers["confidence"]), np.asarray(answers["reviewed"])
        bins = np.minimum(confidence * CONFIDENCE_BINS, CONFIDENCE_BINS - 1).astype(int)
        tally: Counter[Any] = Counter({("confidence", index): n for index, n in enumerate(np.bincount(bins).tolist())})
        changed = pc.not_equal(answers["label"], answers["first_label"])
        if self.other_label is not None:  # the first stage cannot call a document a stray
            changed = pc.and_(changed, pc.not_equal(answers["label"], self.other_label))
        tally["relabelled"] = pc.sum(changed.filter(~is_reviewed)).as_py() or 0
        if self.other_label is None:
            tally["stray"] = int(np.rint(np.asarray(answers["stray"].fill_null(0)) * MILLIONTHS).sum())
        if self.is_calibrated:
            probabilities, predicted = self._as_arrays(answers)
            tally.update(("reviewed", label) for label in predicted[is_reviewed].tolist())
            tally.update(tally_probabilities(probabilities, predicted, confidence))
        return tally

    def diagnostics(self, stats: RunStats) -> Diagnostics:
        """The expected accuracy, the classes that seem absent and the pairs that are hard to tell apart."""
        if not self.is_calibrated:
            return Diagnostics(None, [], [])
        return diagnose(stats.tally, stats.by_answer(), self.classes)

    def abridged(self, answers: pa.Table) -> pa.Table:
        """The answers with `runner_up`, the second most probable label, in place of `probabilities`."""
        probabilities, predicted = self._as_arrays(answers)
        others = np.where(np.arange(self.width) == predicted[:, None], 0, probabilities)
        runner_up = self._names(others.argmax(axis=1), others.max(axis=1) > 0)
        return answers.drop_columns("probabilities").append_column("runner_up", runner_up)

    def strongest_words(self) -> dict[str, dict[str, list[dict[str, Any]]]]:
        """By label and language: the words, with translations, of highest centred weight × log(1 + df)²."""
        strength = scaled_rows(self._centred_weights, np.log1p(self.vocabulary.documents, dtype=np.float32) ** 2)
        shown = self.vocabulary.table.select(["word", "translation"])
        strongest: dict[str, dict[str, list[dict[str, Any]]]] = {name: {} for name in self.labels}
        for index, language in enumerate(self.vocabulary.languages):
            span = self.vocabulary.span(index)
            best = largest_in_rows(sparse.csr_array(strength[span, : self.width].T), STRONGEST_WORDS)
            for name, columns in zip(self.labels, np.split(best.indices, best.indptr[1:-1]), strict=True):
                strongest[name][language] = shown.take(span.start + columns).to_pylist()
        return strongest

    def stored(self) -> StoredModel:
        arrays, parameters = self.decider.stored()
        parameters = {"method": self.method, "classes": self.classes, "other_label": self.other_label} | parameters
        parameters["gloss_language"] = self.gloss_language
        if self.corrections.by_text:
            parameters["corrections"] = self.corrections.stored()
        return StoredModel("classify", self.text, self.vocabulary, arrays, parameters, self.format_version)

    @classmethod
    def from_stored(cls, stored: StoredModel) -> Self:
        parameters = stored.parameters
        decider_type = Version1Decider if STRAY_SHARE_KEY in parameters else Decider
        return cls(
            text=stored.text,
            vocabulary=stored.vocabulary,
            method=parameters["method"],
            classes=tuple(parameters["classes"]),
            decider=decider_type.from_stored(stored.arrays, parameters),
            other_label=parameters["other_label"],
            corrections=Corrections.from_stored(parameters.get("corrections", {})),
            format_version=stored.format_version,
            gloss_language=parameters.get("gloss_language"),
        )

    @functools.cached_property
    def _centred_weights(self) -> Matrix:
        """Vocabulary × labels: each word's weights less their mean over the classes.

        Sparse weights are left as they are, since their mean is nearly zero.
        """
        weights = self.decider.final.weights
        if isinstance(weights, sparse.csr_array):
            return weights
        mean = weights[:, : len(self.classes)].mean(axis=1, keepdims=True)
        return np.asarray(weights[:, : self.width] - mean, np.float32)

    def _names(self, indices: NDArray[np.intp], is_valid: NDArray[np.bool_]) -> pa.Array:
        return pa.array(self.labels, pa.string()).take(pa.array(indices, mask=~is_valid))

    def _probability_maps(self, probabilities: Floats) -> pa.Array:
        documents, labels = probabilities.shape
        names = pa.array(self.labels, pa.string()).take(np.tile(np.arange(labels), documents))
        return pa.MapArray.from_arrays(np.arange(documents + 1, dtype=np.int32) * labels, names, probabilities.ravel())

    def _as_arrays(self, answers: pa.Table) -> tuple[Floats, NDArray[np.intp]]:
        """The probabilities as documents × labels, and the index of each document's label."""
        maps = answers["probabilities"].combine_chunks()
        values = np.asarray(maps.items)[maps.offsets[0].as_py() : maps.offsets[-1].as_py()]
        return values.reshape(-1, self.width), places_in(self.labels, answers["label"]).astype(np.intp)
