"""From linear scores to probabilities, for each document on its own."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.classify.linear import Linear
from cltc_spark.classify.naive_bayes import posteriors
from cltc_spark.maths.arrays import Floats, log_tf_idf
from cltc_spark.maths.rows import Rows


class Fallback(NamedTuple):
    """For the documents that the final model sets aside."""

    model: Linear  # guesses their class
    credence: Floats  # for each language: the share of them that is taken to be truly stray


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
    final: Linear  # with a fallback, it has one more class, the last, for the documents set aside
    rarity: Floats | None = None
    fallback: Fallback | None = None

    def decide(self, rows: Rows) -> Decision:
        if self.rarity is not None:
            rows = replace(rows, counts=log_tf_idf(rows.counts, self.rarity))
        fitting = posteriors(self.final.scores(rows))
        if self.fallback is None:
            otherwise = np.zeros(fitting.shape)
        else:
            guessed = fitting[:, -1:] * posteriors(self.fallback.model.scores(rows))
            otherwise = guessed * self.fallback.credence[rows.language, None]
            fitting = fitting[:, :-1] + (guessed - otherwise)
        first = np.where(self.first.knows(rows), self.first.scores(rows).argmax(axis=1), -1)
        return Decision(rows.counts, fitting, otherwise, self.final.knows(rows), first)

    def stored(self) -> tuple[dict[str, Floats], dict[str, Any]]:
        """The arrays that have a row for each word, and the rest as JSON."""
        arrays = {} if self.rarity is None else {"rarity": self.rarity[:, None]}
        models, small = {"first_": self.first, "": self.final}, {}
        if self.fallback is not None:
            models["fallback_"], small["credence"] = self.fallback.model, self.fallback.credence.tolist()
        for prefix, linear in models.items():
            arrays[f"{prefix}weights"], small[f"{prefix}bias"] = linear.weights, linear.bias.tolist()
        return arrays, small

    @classmethod
    def from_stored(cls, arrays: dict[str, Floats], parameters: dict[str, Any]) -> Self:
        def linear(prefix: str) -> Linear:
            return Linear(arrays[f"{prefix}weights"], np.array(parameters[f"{prefix}bias"]))

        rarity = arrays["rarity"][:, 0] if "rarity" in arrays else None
        fallback = Fallback(linear("fallback_"), np.array(parameters["credence"])) if "credence" in parameters else None
        return cls(linear("first_"), linear(""), rarity, fallback)
