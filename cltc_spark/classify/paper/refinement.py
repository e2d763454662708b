"""The paper's second stage (section 3.2): EM over the target language's documents, with one pass for each round."""

from typing import NamedTuple

import numpy as np

from cltc_spark.classify.labels import class_priors, one_hot
from cltc_spark.classify.linear import Linear
from cltc_spark.classify.paper import naive_bayes
from cltc_spark.classify.parameters import PAPER_PARAMETERS, PaperParameters
from cltc_spark.maths.arrays import Floats
from cltc_spark.maths.rows import Dataset, Rows
from cltc_spark.models.summary import Convergence


class _Round(NamedTuple):
    number: int  # from 0
    language: int
    model: Linear
    previous: Linear | None  # the last round's model. Its posteriors are computed again, as none are stored


class _Statistics(NamedTuple):
    counts: naive_bayes.Counts
    moved: float  # Σ_d Σ_c |P(c|d) - the last round's| / 2
    relabelled: int  # documents whose best class changed


def refine(
    documents: Dataset,
    first: Linear,
    language: int,
    columns: slice,
    max_rounds: int,
    parameters: PaperParameters = PAPER_PARAMETERS,
) -> tuple[Linear, Convergence]:
    """Equations 5 to 7, until P(c|d) hardly changes. Only `language`'s part of `first`, in `columns`, is refined."""
    model, previous, history, converged = first, None, [], False
    for number in range(max_rounds):
        statistics = documents.sum(_e_step, _Round(number, language, model, previous))
        previous, model = model, _m_step(statistics.counts, model, language, columns)
        if number:
            moved = statistics.moved / max(1.0, float(statistics.counts.documents.sum()))
            history.append({"round": number, "moved": moved, "relabelled": statistics.relabelled})
            if converged := moved < parameters.tolerance:
                break
    return model, {"converged": converged, "rounds": min(max_rounds, len(history) + 1), "history": history}


def _e_step(rows: Rows, current: _Round) -> _Statistics:
    """Equation 5 for one block, and that block's part of the sums in equations 6 and 7."""
    if (rows.language != current.language).any():
        rows = rows[rows.language == current.language]
    now = _posteriors(rows, current.model, is_first_stage=current.number == 0)
    if current.previous is None:
        before = now
    else:
        before = _posteriors(rows, current.previous, is_first_stage=current.number == 1)
    moved = float(np.abs(now - before).sum() / 2)
    relabelled = int((now.argmax(axis=1) != before.argmax(axis=1)).sum())
    return _Statistics(naive_bayes.count(rows.counts, now), moved, relabelled)


def _posteriors(rows: Rows, model: Linear, *, is_first_stage: bool) -> Floats:
    """P(c|d), documents × classes. The first stage gives hard labels, and zeros to a document with no known word."""
    scores = model.scores(rows)
    if is_first_stage:
        labels = np.where(model.has_known_word(rows), scores.argmax(axis=1), -1)
        return one_hot(labels, scores.shape[1])
    return naive_bayes.posteriors(scores)


def _m_step(counts: naive_bayes.Counts, model: Linear, language: int, columns: slice) -> Linear:
    """Equations 6 and 7, as logarithms."""
    weights, bias = model.weights.copy(), model.bias.copy()
    weights[columns] = np.log(naive_bayes.word_probabilities(counts.words[columns]))
    bias[language] = np.log(class_priors(counts.documents))
    return Linear(weights, bias)
