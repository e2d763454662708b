"""From linear scores to probabilities, for each document on its own."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.classify import affinity
from cltc_spark.classify.linear import Linear
from cltc_spark.classify.naive_bayes import Floats, posteriors
from cltc_spark.maths.rows import Rows


class Decision(NamedTuple):
    features: sparse.csr_array  # what the weights were multiplied by
    fitting: Floats  # documents × classes: the probability of being a good fit for each
    otherwise: Floats  # documents × classes: the probability of fitting none, shared out as a best guess
    known: NDArray[np.bool_]  # whether any word says anything
    first: NDArray[np.intp]  # the first stage's class, or -1

    @property
    def probabilities(self) -> Floats:
        """When every document must have one of the classes."""
        return self.fitting + self.otherwise

    @property
    def stray(self) -> Floats:
        return np.asarray(self.otherwise.sum(axis=1))


@dataclass(frozen=True)
class Decider:
    """The paper's methods have neither `rarity` nor `fallback`: they weigh raw counts, and every document fits."""

    first: Linear  # before refinement
    final: Linear  # with a fallback, it has one more class, the last, for strays
    rarity: Floats | None = None
    fallback: Linear | None = None  # guesses a class for a stray

    def decide(self, rows: Rows) -> Decision:
        if self.rarity is not None:
            rows = replace(rows, counts=affinity.weighted(rows.counts, self.rarity))
        fitting = posteriors(self.final.scores(rows))
        if self.fallback is None:
            otherwise = np.zeros(fitting.shape)
        else:
            fitting, otherwise = fitting[:, :-1], fitting[:, -1:] * posteriors(self.fallback.scores(rows))
        first = np.where(self.first.knows(rows), self.first.scores(rows).argmax(axis=1), -1)
        return Decision(rows.counts, fitting, otherwise, self.final.knows(rows), first)

    def stored(self) -> tuple[dict[str, Floats], dict[str, Any]]:
        """The arrays that have a row for each word, and the rest as JSON."""
        arrays = {} if self.rarity is None else {"rarity": self.rarity[:, None]}
        biases = {}
        for prefix, linear in (("first_", self.first), ("", self.final), ("fallback_", self.fallback)):
            if linear is not None:
                arrays[f"{prefix}weights"], biases[f"{prefix}bias"] = linear.weights, linear.bias.tolist()
        return arrays, biases

    @classmethod
    def from_stored(cls, arrays: dict[str, Floats], parameters: dict[str, Any]) -> Self:
        def linear(prefix: str) -> Linear:
            return Linear(arrays[f"{prefix}weights"], np.array(parameters[f"{prefix}bias"]))

        rarity = arrays["rarity"][:, 0] if "rarity" in arrays else None
        return cls(linear("first_"), linear(""), rarity, linear("fallback_") if "fallback_weights" in arrays else None)
