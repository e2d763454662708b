"""How well the sample's documents fit the clusters that they are themselves a part of."""

from typing import NamedTuple

import numpy as np

from cltc_spark.cluster.default.naive_bayes import NaiveBayes
from cltc_spark.cluster.paper.kmeans import NearestCentre
from cltc_spark.maths.arrays import TINY, Floats, Integers, group_sums
from cltc_spark.maths.rows import Rows


class Placed(NamedTuple):
    language: Integers
    labels: Integers
    cosines: Floats  # documents × clusters


def leave_one_out(sample: Rows, predictor: NaiveBayes | NearestCentre, sizes: Integers) -> Placed:
    """A weighted row's cosine c with its cluster's sum, of length r, is taken without the row.

    That is (c r − 1) / √(r² − 2 c r + 1). For k-means, r is the cluster's size times its members' mean cosine.
    `sizes` is languages × clusters.
    """
    cosines, labels = predictor.cosines(sample.counts), predictor.predict(sample)
    own = np.arange(len(sample)), labels
    if isinstance(predictor, NaiveBayes):
        squares = group_sums(predictor.smoothed_counts**2, predictor.word_language, len(sizes))
        lengths = np.sqrt(squares)[sample.language, labels]
    else:
        lengths = sizes.sum(axis=0)[labels] * np.bincount(labels, cosines[own])[labels] / np.bincount(labels)[labels]
    products = cosines[own] * lengths
    cosines[own] = np.minimum((products - 1) / np.sqrt(np.maximum(lengths**2 - 2 * products + 1, TINY)), cosines[own])
    return Placed(sample.language, labels, cosines)
