"""The nearest neighbours among dense vectors."""

import numpy as np
from scipy import sparse

from cltc_spark.maths.arrays import Floats, row_lengths, scaled_rows, unit_rows

_DOCUMENTS_AT_ONCE = 1000
_MIN_DEGREE = 0.05  # a smaller sum of cosines is not scaled up to a whole vote; set by judgement


def neighbour_graph(vectors: Floats, count: int) -> sparse.csr_array:
    """A, documents × documents: the k-nearest-neighbour graph K + Kᵀ, with its rows normalised.

    K[d,j] is max(0, vectors[d] · vectors[j]) if j is among d's `count` nearest, and otherwise 0. A row of A sums to
    the length of its vector, which is usually one, or to less if its cosines sum to under `_MIN_DEGREE`.
    """
    size = len(vectors)
    nearest, cosines = np.empty((size, count), np.int32), np.empty((size, count), np.float32)
    for start in range(0, size if count else 0, _DOCUMENTS_AT_ONCE):
        rows = slice(start, start + _DOCUMENTS_AT_ONCE)
        similarities = vectors[rows] @ vectors.T
        np.fill_diagonal(similarities[:, start:], 0)  # a document is not its own neighbour
        nearest[rows] = np.argpartition(similarities, -count, axis=1)[:, -count:]
        cosines[rows] = np.maximum(np.take_along_axis(similarities, nearest[rows], 1), 0)
    starts = np.arange(size + 1, dtype=np.int32) * count
    directed = sparse.csr_array((cosines.ravel(), nearest.ravel(), starts), (size, size))
    graph = (directed + directed.T).tocsr()
    degrees = np.maximum(graph.sum(axis=1), _MIN_DEGREE)
    return sparse.csr_array(scaled_rows(graph, row_lengths(vectors) / degrees))


def joined_views(vectors: Floats, embeddings: Floats, share: float) -> Floats:
    """[√(1 - share) vectors, √share unit(embeddings - their mean)]: a dot product is the weighted mean of the two."""
    centred = unit_rows(embeddings - embeddings.mean(axis=0))
    return np.hstack([(1 - share) ** 0.5 * vectors, share**0.5 * centred], dtype=np.float32)
