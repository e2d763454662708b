"""From linear scores to probabilities, for each document on its own."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special

from cltc_spark.classify.calibration import Calibration
from cltc_spark.classify.linear import Linear
from cltc_spark.classify.naive_bayes import posteriors
from cltc_spark.maths.arrays import Floats, log_tf_idf
from cltc_spark.maths.rows import Rows

# Without --other-label, confidence is multiplied by 1 - TRULY_STRAY × stray. Most documents that look stray in an
# input without strays are only unusual for their class. Stored models rely on this value.
TRULY_STRAY = 0.4


class Decision(NamedTuple):
    features: sparse.csr_array  # what the weights were multiplied by
    probabilities: Floats  # documents × labels
    confidence: Floats
    stray: Floats | None  # the probability of fitting none of the classes
    known: NDArray[np.bool_]  # whether any word says anything
    first: NDArray[np.intp]  # the first stage's class, or -1


@dataclass(frozen=True)
class Decider:
    """The paper's methods have only `first` and `final`: they weigh raw counts, and every document fits."""

    first: Linear  # before refinement
    final: Linear  # for --other-label it has one more column than `first`, the last, for the strays
    idf: Floats | None = None
    stray: Linear | None = None  # one column: the log odds of being a stray, if `final` has no column for them
    calibration: Calibration | None = None  # without it, scores are log probabilities

    def decide(self, rows: Rows, other: int | None = None) -> Decision:
        """`other` is the place of --other-label's label: that of a class, or the one after the last."""
        if self.idf is not None:
            rows = replace(rows, counts=log_tf_idf(rows.counts, self.idf))
        probabilities, stray = self._probabilities(rows, other)
        if other is not None and other < probabilities.shape[1] - 1:
            probabilities[:, other] += probabilities[:, -1]
            probabilities = probabilities[:, :-1]
        confidence = probabilities.max(axis=1)
        if other is None and stray is not None:
            confidence *= 1 - TRULY_STRAY * stray
        first = np.where(self.first.knows(rows), self.first.scores(rows).argmax(axis=1), -1)
        return Decision(rows.counts, probabilities, confidence, stray, self.final.knows(rows), first)

    def _probabilities(self, rows: Rows, other: int | None) -> tuple[Floats, Floats | None]:
        """Of the classes, followed by the strays if there is an `other`; and of being a stray."""
        scores = self.final.scores(rows)
        probabilities = (
            self.calibration.probabilities(scores, rows.language) if self.calibration else posteriors(scores)
        )
        if other is not None:
            return probabilities, probabilities[:, -1].copy()
        return probabilities, special.expit(self.stray.scores(rows)[:, 0]) if self.stray else None

    def stored(self) -> tuple[dict[str, NDArray[Any]], dict[str, Any]]:
        """The arrays that have a row for each word, and the rest as JSON."""
        # "rarity" is the stored format's name for the IDF.
        arrays: dict[str, NDArray[Any]] = {} if self.idf is None else {"rarity": self.idf[:, None]}
        parameters: dict[str, Any] = {}
        if self.calibration:
            parameters = {"tail": self.calibration.tail, "rivalry": self.calibration.rivalry.tolist()}
        for prefix, linear in {"first_": self.first, "": self.final, "stray_": self.stray}.items():
            own_arrays, own_parameters = linear.stored(prefix) if linear else ({}, {})
            arrays, parameters = arrays | own_arrays, parameters | own_parameters
        return arrays, parameters

    @classmethod
    def from_stored(cls, arrays: dict[str, NDArray[Any]], parameters: dict[str, Any]) -> Self:
        first, final = (Linear.from_stored(prefix, arrays, parameters) for prefix in ("first_", ""))
        stray = Linear.from_stored("stray_", arrays, parameters) if "stray_weights" in arrays else None
        calibration = Calibration(parameters["tail"], np.array(parameters["rivalry"])) if "tail" in parameters else None
        return cls(first, final, arrays["rarity"][:, 0] if "rarity" in arrays else None, stray, calibration)
