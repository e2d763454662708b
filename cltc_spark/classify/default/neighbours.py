"""Each document's nearest neighbours among the input of its own language."""

import numpy as np
from scipy import linalg, sparse

from cltc_spark.maths.arrays import (
    TINY,
    Floats,
    document_frequencies,
    row_lengths,
    scaled_columns,
    scaled_rows,
    unit_rows,
    used_columns,
)

_POWER_ITERATIONS, _SPARE_DIMENSIONS = 2, 10
_SLICE = 1000  # rows of the matrix of cosines at one time
_FAINT = 0.25  # of the median length: a shorter vector is mostly noise, as its document shares few words with others
_LEAST_SUM = 0.05  # of a document's cosines; less than this is not scaled up to a whole vote


def latent_vectors(documents: sparse.csr_array, features: sparse.csr_array, dimensions: int) -> Floats:
    """Documents × dimensions: LSA of the words and of their features, side by side, by subspace iteration.

    `documents` is documents × words, and `features` is words × features. The first dimension is left out, as it
    holds what all the documents have in common. Rows have length one, or less if they are faint.
    """
    count, features = documents.shape[0], features[:, used_columns(features)]
    frequencies = np.minimum(count, document_frequencies(documents) @ features.sign())
    features = unit_rows(scaled_columns(features, np.sqrt(np.log((count + 1) / (frequencies + 0.5)))))

    def times_gram(vectors: Floats) -> Floats:
        words = documents.T @ vectors
        return np.asarray(documents @ (words + features @ (features.T @ words)))

    basis = np.random.default_rng(0).standard_normal((count, min(count, dimensions + _SPARE_DIMENSIONS)), np.float32)
    for _ in range(_POWER_ITERATIONS):
        basis = linalg.qr(times_gram(basis), mode="economic")[0]
    image = times_gram(basis)
    values, rotation = np.linalg.eigh(basis.T @ image)
    kept = np.flatnonzero(values > 1e-5 * values[-1])[-dimensions:-1]
    vectors = image @ (rotation[:, kept] / np.sqrt(values[kept]))
    lengths = row_lengths(vectors)
    return np.asarray(scaled_rows(vectors, 1 / np.maximum(lengths, _FAINT * np.median(lengths) + TINY)), np.float32)


def neighbour_graph(vectors: Floats, count: int) -> sparse.csr_array:
    """A, documents × documents: the cosines with each one's `count` nearest and with those that it is nearest to.

    A row sums to its vector's length, which is one unless the vector is faint.
    """
    size = len(vectors)
    nearest, cosines = np.empty((size, count), np.int32), np.empty((size, count), np.float32)
    for start in range(0, size if count else 0, _SLICE):
        rows = slice(start, start + _SLICE)
        similar = vectors[rows] @ vectors.T
        np.fill_diagonal(similar[:, start:], 0)
        nearest[rows] = np.argpartition(similar, -count, axis=1)[:, -count:]
        cosines[rows] = np.maximum(np.take_along_axis(similar, nearest[rows], 1), 0)
    graph = sparse.csr_array(
        (cosines.ravel(), nearest.ravel(), np.arange(size + 1, dtype=np.int32) * count), (size, size)
    )
    graph = (graph + graph.T).tocsr()
    return sparse.csr_array(scaled_rows(graph, row_lengths(vectors) / np.maximum(graph.sum(axis=1), _LEAST_SUM)))
