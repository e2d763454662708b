"""The default method's probabilities, which are meant to be read as the chance that a label is right."""

from typing import NamedTuple

import numpy as np

from cltc_spark.maths.arrays import Floats, Integers


class Calibration(NamedTuple):
    tail_exponent: float  # ν
    class_weights: Floats  # r, languages × labels, from 0 to 1: low for a class that the input hardly has

    def probabilities(self, scores: Floats, language: Integers) -> Floats:
        """P[d,c] ∝ r[c] (1 + gap[d,c] / ν)^-ν, where gap[d,c] = max_k scores[d,k] - scores[d,c].

        The best class has P ∝ 1, whatever its r. `scores` is documents × labels, already divided by the temperature.

        This is a softmax with a power-law tail, and tends to a softmax as ν grows. Its best probability nears 1 far
        more slowly, which allows for the mistakes that a whole group of similar documents makes together.
        """
        gaps = scores.max(axis=1, keepdims=True) - scores
        decay = (1 + gaps / self.tail_exponent) ** -self.tail_exponent
        odds = np.where(gaps > 0, self.class_weights[language] * decay, 1)
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))
