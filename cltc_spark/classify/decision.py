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

_STRAY_TRUST = 0.25  # a stray's words say little about these classes, so its label leans on the priors


class Strays(NamedTuple):
    """What the default method adds to a linear model."""

    model: Linear  # the classes, and last the documents that fit none
    log_priors: Floats  # languages × classes


class Decision(NamedTuple):
    features: sparse.csr_array  # what the weights were multiplied by
    fitting: Floats  # documents × classes: the probability of being a good fit for each
    otherwise: Floats  # documents × classes: the rest of the probability, which is that of fitting none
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
    """The paper's methods have neither `rarity` nor `strays`: they weigh raw counts, and every document fits."""

    first: Linear  # before refinement
    final: Linear
    rarity: Floats | None = None
    strays: Strays | None = None

    def decide(self, rows: Rows) -> Decision:
        if self.rarity is not None:
            rows = replace(rows, counts=affinity.weighted(rows.counts, self.rarity))
        scores = self.final.scores(rows)
        fitting, otherwise = posteriors(scores), np.zeros(scores.shape)
        if self.strays is not None:
            stray = posteriors(self.strays.model.scores(rows))[:, -1:]
            fitting = (1 - stray) * fitting
            otherwise = stray * posteriors(_STRAY_TRUST * scores + self.strays.log_priors[rows.language])
        first = np.where(self.first.knows(rows), self.first.scores(rows).argmax(axis=1), -1)
        return Decision(rows.counts, fitting, otherwise, self.final.knows(rows), first)

    def stored(self) -> tuple[dict[str, Floats], dict[str, Any]]:
        """The arrays that have a row for each word, and the rest as JSON."""
        arrays = {"first_weights": self.first.weights, "weights": self.final.weights}
        small = {"first_bias": self.first.bias, "bias": self.final.bias}
        if self.rarity is not None:
            arrays["rarity"] = self.rarity[:, None]
        if self.strays is not None:
            arrays["stray_weights"] = self.strays.model.weights
            small |= {"stray_bias": self.strays.model.bias, "log_priors": self.strays.log_priors}
        return arrays, {name: array.tolist() for name, array in small.items()}

    @classmethod
    def from_stored(cls, arrays: dict[str, Floats], parameters: dict[str, Any]) -> Self:
        def linear(prefix: str) -> Linear:
            return Linear(arrays[f"{prefix}weights"], np.array(parameters[f"{prefix}bias"]))

        rarity = arrays["rarity"][:, 0] if "rarity" in arrays else None
        strays = Strays(linear("stray_"), np.array(parameters["log_priors"])) if "stray_weights" in arrays else None
        return cls(linear("first_"), linear(""), rarity, strays)
