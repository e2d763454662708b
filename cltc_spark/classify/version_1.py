"""How the default models of format version 1 turn scores into probabilities."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from cltc_spark.classify.decision import Decider
from cltc_spark.classify.linear import Linear
from cltc_spark.classify.naive_bayes import posteriors
from cltc_spark.maths.arrays import Floats
from cltc_spark.maths.rows import Rows


@dataclass(frozen=True, kw_only=True)
class Version1Decider(Decider):
    """`final` always has a column for the documents that it sets aside."""

    fallback: Linear  # guesses their class
    credence: Floats  # for each language: the share of them that is taken to be truly stray

    def _probabilities(self, rows: Rows, other: int | None) -> tuple[Floats, Floats | None]:
        final = posteriors(self.final.scores(rows))
        guessed = final[:, -1:] * posteriors(self.fallback.scores(rows))
        credence = self.credence[rows.language, None]
        stray = (guessed * credence).sum(axis=1)
        if other is None:
            return final[:, :-1] + guessed, stray
        return np.column_stack([final[:, :-1] + guessed * (1 - credence), stray]), stray

    def stored(self) -> tuple[dict[str, NDArray[Any]], dict[str, Any]]:
        (arrays, parameters), (more, small) = super().stored(), self.fallback.stored("fallback_")
        return arrays | more, parameters | small | {"credence": self.credence.tolist()}

    @classmethod
    def from_stored(cls, arrays: dict[str, NDArray[Any]], parameters: dict[str, Any]) -> Self:
        common, fallback = Decider.from_stored(arrays, parameters), Linear.from_stored("fallback_", arrays, parameters)
        return cls(common.first, common.final, common.idf, fallback=fallback, credence=np.array(parameters["credence"]))
