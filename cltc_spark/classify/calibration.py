"""The default method's probabilities, which are meant to be read as the chance that a label is right."""

from typing import NamedTuple

import numpy as np

from cltc_spark.maths.arrays import Floats, Integers


class Calibration(NamedTuple):
    tail: float  # ν
    rivalry: Floats  # languages × labels, from 0 to 1: low for a class that the input hardly has

    def probabilities(self, scores: Floats, language: Integers) -> Floats:
        """P ∝ rivalry × (1 + gap / ν)^-ν, where the gap is to the document's best score, whose own P is ∝ 1.

        The best class is that of a softmax, but its probability comes near 1 far more slowly. This allows for the
        mistakes that a whole group of similar documents makes together.
        """
        gaps = scores.max(axis=1, keepdims=True) - scores
        odds = np.where(gaps > 0, self.rivalry[language] * (1 + gaps / self.tail) ** -self.tail, 1)
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))
