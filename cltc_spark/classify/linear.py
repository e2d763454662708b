"""Class scores that are linear in a document's words."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cltc_spark.maths.arrays import Floats
from cltc_spark.maths.rows import Rows


class Linear(NamedTuple):
    weights: Floats  # vocabulary × classes; all zero for a word that says nothing
    bias: Floats  # languages × classes

    def scores(self, rows: Rows) -> Floats:
        return np.asarray(rows.counts @ self.weights + self.bias[rows.language])

    def knows(self, rows: Rows) -> NDArray[np.bool_]:
        """Whether each document has a word that says anything."""
        return np.asarray(rows.counts @ self.weights.any(axis=1).astype(np.float32) > 0)
