"""How the default models of format version 1 turn scores into probabilities."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import special

from cltc_spark.classify.decision import Decider
from cltc_spark.classify.linear import Linear
from cltc_spark.maths.arrays import Floats
from cltc_spark.maths.rows import Rows

STRAY_SHARE_KEY = "credence"  # in model.json. Only these models have it


@dataclass(frozen=True, kw_only=True)
class Version1Decider(Decider):
    """`final` always has a last column, for the documents that may be strays."""

    fallback: Linear  # gives those documents a class
    stray_share: Floats  # for each language: the share of them that are taken to be strays

    def _probabilities(self, rows: Rows, *, open_set: bool) -> tuple[Floats, Floats | None]:
        """With p = softmax(final) and f = softmax(fallback): P(stray) = share × p[last], P(c) = p[c] + p[last] f[c].

        If `open_set`, the second term of P(c) is multiplied by 1 - share.
        """
        final = special.softmax(self.final.scores(rows), axis=1)
        reassigned = final[:, -1:] * special.softmax(self.fallback.scores(rows), axis=1)
        share = self.stray_share[rows.language, None]
        stray = (reassigned * share).sum(axis=1)
        if not open_set:
            return final[:, :-1] + reassigned, stray
        return np.column_stack([final[:, :-1] + reassigned * (1 - share), stray]), stray

    def stored(self) -> tuple[dict[str, NDArray[Any]], dict[str, Any]]:
        arrays, parameters = super().stored()
        fallback_arrays, fallback_parameters = self.fallback.stored("fallback_")
        return arrays | fallback_arrays, parameters | fallback_parameters | {STRAY_SHARE_KEY: self.stray_share.tolist()}

    @classmethod
    def from_stored(cls, arrays: dict[str, NDArray[Any]], parameters: dict[str, Any]) -> Self:
        common = Decider.from_stored(arrays, parameters)
        fallback = Linear.from_stored("fallback_", arrays, parameters)
        stray_share = np.array(parameters[STRAY_SHARE_KEY])
        return cls(common.first, common.final, common.idf, fallback=fallback, stray_share=stray_share)
