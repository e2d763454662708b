"""Class scores that are linear in a document's words."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.maths.arrays import Floats, Matrix, dense, row_lengths, unit_rows
from cltc_spark.maths.ranking import kept_entries
from cltc_spark.maths.rows import Rows

# Dense weights for 1,000 classes would take 1.6 GB at the full vocabulary, in every executor. So with more classes
# than DENSE_CLASSES they are sparse, and only about MOST_WEIGHTS of the largest are kept.
DENSE_CLASSES = 64
MOST_WEIGHTS = 3_000_000
_FEWEST_FOR_A_WORD = 16
_CLASSES_AT_ONCE, _WORDS_AT_ONCE = 32, 20_000


@dataclass(frozen=True)
class Linear:
    weights: Matrix  # vocabulary × classes; all zero for a word that says nothing
    bias: Floats  # languages × classes

    def scores(self, rows: Rows) -> Floats:
        return np.asarray(dense(rows.counts @ self.weights) + self.bias[rows.language])

    def knows(self, rows: Rows) -> NDArray[np.bool_]:
        """Whether each document has a word that says anything."""
        return np.asarray(rows.counts @ self._says_anything > 0)

    def stored(self, prefix: str) -> tuple[dict[str, NDArray[Any]], dict[str, Any]]:
        """The arrays that have a row for each word, and the rest as JSON. Sparse rows are padded with zeros."""
        weights, small = self.weights, {f"{prefix}bias": self.bias.tolist()}
        if not isinstance(weights, sparse.csr_array):
            return {f"{prefix}weights": weights}, small
        lengths = np.diff(weights.indptr)
        is_used = np.arange(max(1, lengths.max(initial=0))) < lengths[:, None]
        values, classes = np.zeros(is_used.shape, np.float32), np.zeros(is_used.shape, np.int16)
        values[is_used], classes[is_used] = weights.data, weights.indices
        return {f"{prefix}weights": values, f"{prefix}classes": classes}, small

    @classmethod
    def from_stored(cls, prefix: str, arrays: dict[str, NDArray[Any]], parameters: dict[str, Any]) -> Self:
        weights, bias = arrays[f"{prefix}weights"], np.array(parameters[f"{prefix}bias"])
        if f"{prefix}classes" in arrays:
            return cls(_unpadded(weights, arrays[f"{prefix}classes"], bias.shape[1]), bias)
        return cls(weights, bias)

    @functools.cached_property
    def _says_anything(self) -> Floats:
        return np.asarray(row_lengths(self.weights) > 0, np.float32)


def weights_by_chunks(compute: Callable[[slice], Floats], words: int, classes: int) -> Matrix:
    """Words × classes, from a function that gives the dense weights of a few classes at a time."""
    if classes <= DENSE_CLASSES:
        return compute(slice(0, classes))
    kept = min(classes, max(_FEWEST_FOR_A_WORD, MOST_WEIGHTS // max(1, words)))
    values, labels = np.zeros((words, kept), np.float32), np.zeros((words, kept), np.int16)
    for chunk in (
        slice(first, min(classes, first + _CLASSES_AT_ONCE)) for first in range(0, classes, _CLASSES_AT_ONCE)
    ):
        more, own = compute(chunk), np.arange(chunk.start, chunk.stop, dtype=np.int16)
        for start in range(0, len(more), _WORDS_AT_ONCE):
            rows = slice(start, start + _WORDS_AT_ONCE)
            both = np.hstack([values[rows], more[rows]])
            names = np.hstack([labels[rows], np.broadcast_to(own, more[rows].shape)])
            largest = np.argpartition(-np.abs(both), kept, axis=1)[:, :kept]
            values[rows], labels[rows] = np.take_along_axis(both, largest, 1), np.take_along_axis(names, largest, 1)
    return _unpadded(values, labels, classes)


def thinned(weights: Matrix) -> Matrix:
    """Sparse weights beyond MOST_WEIGHTS lose those that are smallest beside their word's others."""
    if not isinstance(weights, sparse.csr_array) or weights.nnz <= MOST_WEIGHTS:
        return weights
    relative = np.abs(unit_rows(weights).data)
    return kept_entries(weights, relative >= np.partition(relative, -MOST_WEIGHTS)[-MOST_WEIGHTS])


def _unpadded(values: Floats, labels: NDArray[Any], classes: int) -> sparse.csr_array:
    is_used = values != 0
    starts = np.concatenate([[0], np.cumsum(is_used.sum(axis=1))]).astype(np.int32)
    return sparse.csr_array((values[is_used], labels[is_used].astype(np.int32), starts), (len(values), classes))
