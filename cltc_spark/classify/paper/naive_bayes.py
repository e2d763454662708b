"""Multinomial naive Bayes. Equation 7, for P(c), is `labels.class_priors`."""

from typing import NamedTuple

import numpy as np
from scipy import sparse, special

from cltc_spark.maths.arrays import Floats


class Counts(NamedTuple):
    words: Floats  # words × classes: N(w, c) = Σ_d N(w, d) P(c|d)
    documents: Floats  # for each class: Σ_d P(c|d)


def count(documents: sparse.csr_array, posteriors: Floats) -> Counts:
    """The sums in equations 6 and 7.

    `documents` is N(w, d), documents × words. `posteriors` is P(c|d), documents × classes, and is one-hot for labels.
    """
    return Counts(documents.T @ posteriors, posteriors.sum(axis=0))


def word_probabilities(word_counts: Floats) -> Floats:
    """Equation 6: P(w|c) = (1 + N(w, c)) / (words + Σ_w N(w, c)). Both are words × classes.

    The paper's denominator sums over the classes, which gives no distribution, so this one sums over the words.
    """
    return np.asarray((1 + word_counts) / (len(word_counts) + word_counts.sum(axis=0)))


def posteriors(joint_log_likelihood: Floats) -> Floats:
    """Equation 5: P(c|d) = P(c) P(d|c) / Σ_c P(c) P(d|c), from log P(c) + log P(d|c). Both are documents × classes."""
    return np.asarray(special.softmax(joint_log_likelihood, axis=1))
