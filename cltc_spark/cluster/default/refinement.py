"""Hard EM: each round fits naive Bayes to the clusters, and assigns the documents again."""

from dataclasses import dataclass

import numpy as np

from cltc_spark.cluster.default.naive_bayes import NaiveBayes
from cltc_spark.cluster.default.teacher import Teacher
from cltc_spark.cluster.default.translation import WordTranslations
from cltc_spark.cluster.parameters import DefaultParameters
from cltc_spark.cluster.shared.sums import ClusterSums
from cltc_spark.maths.arrays import Floats, Integers
from cltc_spark.maths.rows import Dataset, Rows


@dataclass(frozen=True)
class Refinement:
    sums: ClusterSums
    moved: list[float]  # in each round, the share of the sample that changed its cluster
    word_votes: Floats | None = None  # as in `NaiveBayes`


def refine_on_sample(
    sample: Rows,
    labels: Integers,
    translations: WordTranslations,
    max_rounds: int,
    parameters: DefaultParameters,
    teacher: Teacher | None = None,
) -> Refinement:
    """Starts from `labels`, and assigns each document by leave-one-out."""
    languages, clusters = translations.languages, int(labels.max()) + 1
    sums = ClusterSums.of(sample, labels, languages, clusters)
    moved = []
    for _ in range(min(max_rounds, parameters.sample_rounds)):
        model = NaiveBayes.fit(sums, translations, parameters)
        scores = model.leave_one_out_scores(sample, labels) + (teacher.votes(labels) if teacher else 0)
        previous, labels = labels, scores.argmax(axis=1)
        # The number of clusters is fixed by now, so one that would end empty keeps its members.
        while len(emptied := np.setdiff1d(previous, labels)):
            labels = np.where(np.isin(previous, emptied), previous, labels)
        moved.append(float(np.mean(previous != labels)))
        sums = ClusterSums.of(sample, labels, languages, clusters)
        if moved[-1] <= parameters.tolerance:
            break
    return Refinement(sums, moved, teacher.word_votes(labels) if teacher else None)


def refine_on_corpus(
    corpus: Dataset,
    sample: Rows,
    refinement: Refinement,
    translations: WordTranslations,
    max_rounds: int,
    parameters: DefaultParameters,
) -> Refinement:
    """Continues `refinement`, with one pass for each round. The sample only measures how many documents move.

    There is no leave-one-out, as one document is a small part of a cluster here. A round that would leave a cluster
    without any of the sample is discarded, and is the last.
    """
    model = NaiveBayes.fit(refinement.sums, translations, parameters, refinement.word_votes)
    labels = model.predict(sample)
    for _ in range(min(max_rounds, parameters.corpus_rounds)):
        sums = corpus.sum(_predicted_sums, model)
        model = NaiveBayes.fit(sums, translations, parameters, refinement.word_votes)
        previous, labels = labels, model.predict(sample)
        if len(np.setdiff1d(previous, labels)):
            break
        moved = float(np.mean(previous != labels))
        refinement = Refinement(sums, [*refinement.moved, moved], refinement.word_votes)
        if moved <= parameters.tolerance:
            break
    return refinement


def _predicted_sums(rows: Rows, model: NaiveBayes) -> ClusterSums:
    languages, clusters = model.sizes.shape
    return ClusterSums.of(rows, model.predict(rows), languages, clusters)
