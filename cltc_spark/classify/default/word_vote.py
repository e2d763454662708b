"""g, the vote of the input's own words: each word votes for the classes of the documents that have it.

m[w,c] = Σ_d x[d,w] u[d,c]                  `class_word_counts`; u is how much document d counts for class c
b[w,c] = f[c] m[w,c]                        f scales every class to nearly the same total
share[w,c] = b[w,c] / (Σ_k b[w,k] + a)      `class_shares`; a is `word_smoothing`
g[d,c] = Σ_w x[d,w] share[w,c]              `leave_one_out_votes`, where m leaves out d itself
"""

import numpy as np
from scipy import sparse

from cltc_spark.classify.linear import MAX_DENSE_CLASSES
from cltc_spark.classify.parameters import DefaultParameters
from cltc_spark.maths.arrays import (
    TINY,
    Floats,
    Matrix,
    dense,
    for_each_entry,
    scaled_columns,
    scaled_rows,
    with_values,
)
from cltc_spark.maths.ranking import kept_entries


def sparse_if_wide(document_weights: Floats, parameters: DefaultParameters) -> Matrix:
    """u, documents × classes, in float32. With many classes each row keeps only its largest few, so m is sparse."""
    weights, kept = document_weights.astype(np.float32), parameters.sparse_top_classes
    if weights.shape[1] <= MAX_DENSE_CLASSES:
        return weights
    columns = np.argpartition(weights, -kept, axis=1)[:, -kept:]
    values = np.take_along_axis(weights, columns, 1)
    starts = np.arange(len(weights) + 1, dtype=np.int32) * kept
    return sparse.csr_array((values.ravel(), columns.ravel().astype(np.int32), starts), weights.shape)


def class_word_counts(documents: sparse.csr_array, document_weights: Matrix) -> Matrix:
    """m = xᵀ u, words × classes."""
    counts = documents.T @ document_weights
    return counts.tocsr() if sparse.issparse(counts) else counts


def class_shares(word_counts: Matrix, parameters: DefaultParameters) -> Matrix:
    """Each class's smoothed share of each word, from m. Both are words × classes."""
    balanced, word_totals, _ = _balanced(word_counts, parameters)
    return scaled_rows(balanced, 1 / (word_totals + parameters.word_smoothing))


def leave_one_out_votes(
    documents: sparse.csr_array, document_weights: Matrix, word_counts: Matrix, parameters: DefaultParameters
) -> Floats:
    """g, documents × classes. Each document is left out of m, since one that votes for itself never changes class.

    Its own part of b[w,c] is x[d,w] o[d,c], with o = f u. So, without an array of entries × classes:

        D[d,w] = Σ_k b[w,k] - x[d,w] Σ_k o[d,k] + a
        g[d,c] = Σ_w x[d,w] b[w,c] / D[d,w] - o[d,c] Σ_w x[d,w]² / D[d,w]
    """
    balanced, word_totals, class_factors = _balanced(word_counts, parameters)
    own = dense(scaled_columns(document_weights, class_factors))
    own_totals = documents.data * for_each_entry(documents, own.sum(axis=1))
    denominators = np.maximum(word_totals[documents.indices] - own_totals, 0) + parameters.word_smoothing
    divided = with_values(documents, documents.data / denominators)
    self_weights = with_values(documents, divided.data * documents.data).sum(axis=1)
    return np.asarray(dense(divided @ balanced) - self_weights[:, None] * own)


def _balanced(word_counts: Matrix, parameters: DefaultParameters) -> tuple[Matrix, Floats, Floats]:
    """b, each word's Σ_k b[w,k], and f[c] = mean total / (the class's total + `class_smoothing` × mean total).

    Without the smoothing, an absent class would be scaled up to full size, and become a copy of another.
    """
    class_totals = np.ones(word_counts.shape[0], np.float32) @ word_counts
    mean_total = class_totals.mean()
    class_factors = mean_total / (class_totals + parameters.class_smoothing * mean_total + TINY)
    balanced, word_totals = scaled_columns(word_counts, class_factors), word_counts @ class_factors
    if isinstance(balanced, sparse.csr_array):
        is_large = balanced.data >= parameters.sparse_min_share * for_each_entry(balanced, word_totals)
        balanced = kept_entries(balanced, is_large)
    return balanced, word_totals, class_factors
