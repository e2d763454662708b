"""From linear scores to probabilities. A document's result does not depend on the others in its batch."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special

from cltc_spark.classify.default.calibration import Calibration
from cltc_spark.classify.linear import Linear
from cltc_spark.classify.parameters import DefaultParameters
from cltc_spark.maths.arrays import Floats, log_tf_idf
from cltc_spark.maths.rows import Rows


class Decision(NamedTuple):
    documents: sparse.csr_array  # documents × vocabulary, as they were scored: log TF-IDF, or the paper's raw counts
    probabilities: Floats  # documents × labels
    confidence: Floats
    stray: Floats | None  # the probability of fitting none of the classes
    has_known_word: NDArray[np.bool_]  # a document without one gets no label
    first_label: NDArray[np.intp]  # the first stage's class, or -1


@dataclass(frozen=True)
class Decider:
    """The numeric part of a classifier. The paper's methods set only `first` and `final`."""

    first: Linear  # the first stage
    final: Linear  # after refinement. With --other-label it has one more column, the last, for the strays
    idf: Floats | None = None  # without it, raw counts are scored
    stray: Linear | None = None  # one column: the log odds of being a stray, if `final` has no column for them
    calibration: Calibration | None = None  # without it, scores are log P(c) + log P(d|c)

    def decide(self, rows: Rows, other_index: int | None = None) -> Decision:
        """`other_index` is the label that strays get, as in `LabelSet`, or None if every document must get a class."""
        if self.idf is not None:
            rows = replace(rows, counts=log_tf_idf(rows.counts, self.idf))
        probabilities, stray = self._probabilities(rows, open_set=other_index is not None)
        if other_index is not None and other_index < probabilities.shape[1] - 1:  # the strays join a class
            probabilities[:, other_index] += probabilities[:, -1]
            probabilities = probabilities[:, :-1]
        confidence = probabilities.max(axis=1)
        if other_index is None and stray is not None:
            confidence *= 1 - DefaultParameters.stray_discount * stray
        first_label = np.where(self.first.has_known_word(rows), self.first.scores(rows).argmax(axis=1), -1)
        return Decision(rows.counts, probabilities, confidence, stray, self.final.has_known_word(rows), first_label)

    def _probabilities(self, rows: Rows, *, open_set: bool) -> tuple[Floats, Floats | None]:
        """Documents × classes, with a last column for strays if `open_set`; and each document's P(stray)."""
        scores = self.final.scores(rows)
        if self.calibration:
            probabilities = self.calibration.probabilities(scores, rows.language)
        else:
            probabilities = special.softmax(scores, axis=1)  # Wu and Lu's equation 5
        if open_set:
            return probabilities, probabilities[:, -1].copy()
        return probabilities, special.expit(self.stray.scores(rows)[:, 0]) if self.stray else None

    def stored(self) -> tuple[dict[str, NDArray[Any]], dict[str, Any]]:
        """The arrays that have a row for each word, and the rest as JSON.

        The stored format has its own names: `rarity` is the IDF, and `tail` and `rivalry` are ν and r.
        """
        arrays: dict[str, NDArray[Any]] = {} if self.idf is None else {"rarity": self.idf[:, None]}
        parameters: dict[str, Any] = {}
        if self.calibration:
            parameters = {"tail": self.calibration.tail_exponent, "rivalry": self.calibration.class_weights.tolist()}
        for prefix, linear in {"first_": self.first, "": self.final, "stray_": self.stray}.items():
            if linear:
                linear_arrays, linear_parameters = linear.stored(prefix)
                arrays |= linear_arrays
                parameters |= linear_parameters
        return arrays, parameters

    @classmethod
    def from_stored(cls, arrays: dict[str, NDArray[Any]], parameters: dict[str, Any]) -> Self:
        first, final = (Linear.from_stored(prefix, arrays, parameters) for prefix in ("first_", ""))
        idf = arrays["rarity"][:, 0] if "rarity" in arrays else None
        stray = Linear.from_stored("stray_", arrays, parameters) if "stray_weights" in arrays else None
        calibration = Calibration(parameters["tail"], np.array(parameters["rivalry"])) if "tail" in parameters else None
        return cls(first, final, idf, stray, calibration)
