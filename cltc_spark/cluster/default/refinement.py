"""Hard EM: each round fits naive Bayes to the clusters, and assigns the documents again."""

from dataclasses import dataclass, replace

import numpy as np

from cltc_spark.cluster.default.naive_bayes import NaiveBayes
from cltc_spark.cluster.default.points import Points
from cltc_spark.cluster.default.translation import WordTranslations
from cltc_spark.cluster.parameters import DefaultParameters
from cltc_spark.cluster.shared.sums import ClusterSums
from cltc_spark.maths.arrays import Floats, Integers
from cltc_spark.maths.rows import Dataset, Rows


@dataclass(frozen=True)
class Refinement:
    sums: ClusterSums
    moved: list[float]  # in each round: see `_moved`
    converged: bool  # if not, it ran out of rounds
    word_votes: Floats | None = None  # as in `NaiveBayes`


def refine_on_sample(
    sample: Rows,
    labels: Integers,
    translations: WordTranslations,
    max_rounds: int,
    parameters: DefaultParameters,
    points: Points | None = None,
) -> Refinement:
    """Starts from `labels`, and assigns each document by leave-one-out."""
    languages, clusters = translations.languages, int(labels.max()) + 1
    sums = ClusterSums.of(sample, labels, languages, clusters)
    history, moved, converged = [labels], list[float](), False
    while not converged and len(moved) < max_rounds:
        model = NaiveBayes.fit(sums, translations, parameters)
        scores = model.leave_one_out_scores(sample, labels) + (points.votes(labels) if points else 0)
        labels = _without_collapse(labels, scores.argmax(axis=1), parameters.min_relative_size)
        sums = ClusterSums.of(sample, labels, languages, clusters)
        moved.append(_moved(history, labels))
        history, converged = [history[-1], labels], moved[-1] <= parameters.tolerance
    return Refinement(sums, moved, converged, points.word_votes(labels) if points else None)


def refine_on_corpus(
    corpus: Dataset,
    sample: Rows,
    refinement: Refinement,
    translations: WordTranslations,
    max_rounds: int,
    parameters: DefaultParameters,
) -> Refinement:
    """Continues `refinement` to at most `max_rounds` in all, with a pass for each. The sample measures what moves.

    There is no leave-one-out, as one document is a small part of a cluster here. A round in which a cluster would
    collapse is discarded. No other can follow from the same clusters, so they count as converged.
    """
    votes = refinement.word_votes
    model = NaiveBayes.fit(refinement.sums, translations, parameters, votes)
    history, refinement = [model.predict(sample)], replace(refinement, converged=False)
    while not refinement.converged and len(refinement.moved) < max_rounds:
        sums = corpus.sum(_predicted_sums, model)
        model = NaiveBayes.fit(sums, translations, parameters, votes)
        labels = model.predict(sample)
        if len(_collapsing(history[-1], labels, parameters.min_relative_size)):
            return replace(refinement, converged=True)
        moved = _moved(history, labels)
        history = [history[-1], labels]
        refinement = Refinement(sums, [*refinement.moved, moved], moved <= parameters.tolerance, votes)
    return refinement


def _moved(history: list[Integers], labels: Integers) -> float:
    """The share of documents in another cluster than in each of the last two rounds.

    Two documents that share rare words can follow each other back and forth for ever, and that does not count.
    """
    return float(np.mean((np.array(history) != labels).all(axis=0)))


def _collapsing(previous: Integers, labels: Integers, min_relative_size: float) -> Integers:
    """The clusters that shrink to under `min_relative_size` × the mean size, or to a single document."""
    before = np.bincount(previous)
    after = np.bincount(labels, minlength=len(before))[: len(before)]
    return np.flatnonzero((after < before) & (after < max(2, min_relative_size * before.mean())))


def _without_collapse(previous: Integers, labels: Integers, min_relative_size: float) -> Integers:
    """The number of clusters is fixed by now, so one that would collapse keeps its members."""
    while len(collapsing := _collapsing(previous, labels, min_relative_size)):
        labels = np.where(np.isin(previous, collapsing), previous, labels)
    return labels


def _predicted_sums(rows: Rows, model: NaiveBayes) -> ClusterSums:
    languages, clusters = model.sizes.shape
    return ClusterSums.of(rows, model.predict(rows), languages, clusters)
