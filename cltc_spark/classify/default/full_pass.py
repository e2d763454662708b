"""One round of EM over all the input. Only the words' vote is estimated again."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cltc_spark.classify.default import word_vote
from cltc_spark.classify.default.calibration import Calibration
from cltc_spark.classify.linear import Linear, stacked
from cltc_spark.classify.parameters import DefaultParameters
from cltc_spark.maths.arrays import Floats, Integers, Matrix, cross_counts, document_frequencies, log_tf_idf
from cltc_spark.maths.rows import Rows

_SCORES_AT_ONCE = 2_000_000  # documents × labels


class PassModel(NamedTuple):
    """What a pass sends to the executors."""

    idf: Floats
    linear: Linear
    calibration: Calibration
    parameters: DefaultParameters


class PassCounts(NamedTuple):
    word_counts: Matrix  # m, vocabulary × labels
    document_frequencies: Integers  # for each word
    label_counts: Integers  # languages × labels: the documents that have each as their best label


def e_step(rows: Rows, model: PassModel) -> PassCounts:
    """One block's part of m[w,c] = Σ_d x[d,w] P[d,c]^`full_pass_power`, and of the other sums."""
    rows = replace(rows, counts=log_tf_idf(rows.counts, model.idf))
    languages, labels = model.linear.bias.shape
    chunk_size = max(1, _SCORES_AT_ONCE // labels)
    predicted, document_weights = [], []
    for start in range(0, max(1, len(rows)), chunk_size):
        chunk = rows[start : start + chunk_size] if len(rows) > chunk_size else rows  # a slice would copy
        probabilities = model.calibration.probabilities(model.linear.scores(chunk), chunk.language)
        predicted.append(probabilities.argmax(axis=1))
        sharpened = probabilities**model.parameters.full_pass_power
        document_weights.append(word_vote.sparse_if_wide(sharpened, model.parameters))
    return PassCounts(
        word_vote.class_word_counts(rows.counts, stacked(document_weights)),
        document_frequencies(rows.counts),
        cross_counts(rows.language, np.concatenate(predicted), (languages, labels)),
    )
