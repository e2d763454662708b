"""Wu and Lu's second stage: EM over the target language's documents, one pass for each round."""

from typing import NamedTuple

import numpy as np

from cltc_spark.classify import naive_bayes
from cltc_spark.classify.linear import Linear
from cltc_spark.classify.naive_bayes import Counts
from cltc_spark.maths.arrays import Floats
from cltc_spark.maths.rows import Dataset, Rows
from cltc_spark.models.summary import Convergence

TOLERANCE = 1e-4  # the share of all probability that moved to another class in a round


class _Step(NamedTuple):
    language: int
    model: Linear
    before: Linear | None  # the last round's model, as the driver keeps nothing for each document
    round: int


class _Statistics(NamedTuple):
    counts: Counts
    moved: float
    relabelled: int


def refine(
    documents: Dataset, first: Linear, language: int, columns: slice, max_rounds: int
) -> tuple[Linear, Convergence]:
    """The model with one language's part refined, and how that went."""
    model, before, history, converged = first, None, [], False
    for number in range(max_rounds):
        found = documents.sum(_expect, _Step(language, model, before, number))
        model, before = _maximise(found.counts, model, language, columns), model
        if number:
            moved = found.moved / max(1.0, float(found.counts.documents.sum()))
            history.append({"round": number, "moved": moved, "relabelled": found.relabelled})
            if converged := moved < TOLERANCE:
                break
    return model, {"converged": converged, "rounds": min(max_rounds, len(history) + 1), "history": history}


def _expect(rows: Rows, step: _Step) -> _Statistics:
    if (rows.language != step.language).any():
        rows = rows[rows.language == step.language]
    now = _membership(rows, step.model, is_first=step.round == 0)
    before = now if step.before is None else _membership(rows, step.before, is_first=step.round == 1)
    relabelled = int((now.argmax(axis=1) != before.argmax(axis=1)).sum())
    return _Statistics(naive_bayes.count(rows.counts, now), float(np.abs(now - before).sum() / 2), relabelled)


def _membership(rows: Rows, model: Linear, *, is_first: bool) -> Floats:
    """EM starts from the first stage's labels, where it has any."""
    scores = model.scores(rows)
    if is_first:
        return naive_bayes.one_hot(np.where(model.knows(rows), scores.argmax(axis=1), -1), scores.shape[1])
    return naive_bayes.posteriors(scores)


def _maximise(counts: Counts, model: Linear, language: int, columns: slice) -> Linear:
    weights, bias = model.weights.copy(), model.bias.copy()
    weights[columns] = np.log(naive_bayes.word_probabilities(counts.words[columns]))
    bias[language] = np.log(naive_bayes.class_probabilities(counts.documents))
    return Linear(weights, bias)
