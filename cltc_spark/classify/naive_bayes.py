"""Multinomial naive Bayes: count, smooth, score. Equation numbers are Wu and Lu's."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from cltc_spark.maths.arrays import Floats, Integers


class Counts(NamedTuple):
    words: Floats  # words × classes
    documents: Floats  # for each class


def count(documents: sparse.csr_array, membership: Floats) -> Counts:
    """`membership` is documents × classes: ones for labels, or P(c|d) in an M-step."""
    return Counts(documents.T @ membership, membership.sum(axis=0))


def one_hot(labels: Integers, classes: int) -> Floats:
    """A row of zeros for the label -1."""
    return np.asarray(labels[:, None] == np.arange(classes), np.float64)


def word_probabilities(word_counts: Floats) -> Floats:
    """P(w|c), by equation 6 with its denominator summed over words."""
    return np.asarray((1 + word_counts) / (len(word_counts) + word_counts.sum(axis=0)))


def class_probabilities(document_counts: Floats) -> Floats:
    """P(c), by equation 7."""
    return np.asarray((1 + document_counts) / (len(document_counts) + document_counts.sum()))


def posteriors(log_joint: Floats) -> Floats:
    """P(c|d) from log P(c) + log P(d|c), by equation 5."""
    odds = np.exp(log_joint - log_joint.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
