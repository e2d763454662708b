"""A temporary adapter that gives `default.cross_language` keywords, corrections and a choice of rows to review."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cltc_spark.classify import default
from cltc_spark.classify.decision import Decider
from cltc_spark.classify.linear import Linear
from cltc_spark.lexicon.translation import Translation
from cltc_spark.maths.rows import Dataset, Result, Rows, Shared, add

_TO_REVIEW = 300


@dataclass(frozen=True)
class _Joined:
    dataset: Dataset
    rows: Rows

    def sum(
        self,
        statistic: Callable[[Rows, Shared], Result],
        shared: Shared,
        combine: Callable[[Result, Result], Result] = add,
    ) -> Result:
        return combine(self.dataset.sum(statistic, shared, combine), statistic(self.rows, shared))

    def sample(self, per_language: int) -> Rows:
        return Rows.stack([self.dataset.sample(per_language), self.rows]).sample(per_language)


def fit(
    labelled: Dataset,
    unlabelled: Dataset,
    translation: Translation,
    classes: int,
    max_rounds: int,
    keywords: Rows,
    reviewed: Rows,
    open_set: bool,
) -> tuple[Decider, dict[str, Any], NDArray[np.uint64]]:
    taught = _Joined(labelled, Rows.stack([keywords, reviewed[reviewed.label < classes]]))
    decider, facts = default.cross_language(taught, unlabelled, translation, classes, max(1, max_rounds))
    if not max_rounds:
        weights, bias = decider.first
        final = Linear(np.pad(weights, ((0, 0), (0, 1))), np.pad(bias, ((0, 0), (0, 1)), constant_values=-1e9))
        decider = replace(decider, final=final)
        facts["convergence"] = {"converged": False, "rounds": 0, "history": [], "full_passes": 0}
    sample = unlabelled.sample(default.SAMPLE_SIZE)
    sample = sample[~np.isin(sample.fingerprint, reviewed.fingerprint)]
    order = np.argsort(decider.decide(sample).probabilities.max(axis=1), kind="stable")
    return decider, facts, sample.fingerprint[order[:_TO_REVIEW]]
