"""The paper's log-entropy weights (section 3)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cltc_spark.maths.arrays import TINY, Floats
from cltc_spark.maths.rows import Dataset, Rows


def entropy_weights(data: Dataset) -> Floats:
    """G = 1 + Σ p log₂ p / log₂ n for each word, in one pass over counts: equation 3.3, with its sign corrected.

    The sum runs over the n documents. p = tf / gf, where gf is the word's count in all of them. G is 1 for a word of
    one document. For a word that is equally frequent in all, it is held just above 0, so that no row becomes zero.
    """
    documents, gf, tf_log_tf = data.sum(_entropy_sums, None)
    gf = np.maximum(gf, 1)
    entropy = np.log2(gf) - tf_log_tf / gf  # −Σ p log₂ p
    max_entropy = np.log2(max(documents, 2))
    weights: Floats = np.maximum(1 - entropy / max_entropy, np.sqrt(TINY))
    return weights


def _entropy_sums(rows: Rows, _: None) -> tuple[int, NDArray[Any], NDArray[Any]]:
    """The number of documents, and each word's Σ tf and Σ tf log₂ tf."""
    tf, columns, words = rows.counts.data.astype(np.float64), rows.counts.indices, rows.counts.shape[1]
    return len(rows), np.bincount(columns, tf, words), np.bincount(columns, tf * np.log2(tf), words)
