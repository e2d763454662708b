"""Class scores that are linear in a document's words, with dense or sparse weights."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.maths.arrays import Floats, Matrix, dense, row_lengths, unit_rows
from cltc_spark.maths.ranking import kept_entries
from cltc_spark.maths.rows import Rows

# Dense weights for 1,000 classes would take 1.6 GB at the full vocabulary, in every executor. So with more classes
# than MAX_DENSE_CLASSES they are sparse, and only about MAX_WEIGHTS of the largest are kept.
MAX_DENSE_CLASSES = 64
MAX_WEIGHTS = 3_000_000
_MIN_WEIGHTS_PER_WORD = 16
_CLASSES_AT_ONCE, _WORDS_AT_ONCE = 32, 20_000


@dataclass(frozen=True)
class Linear:
    weights: Matrix  # vocabulary × classes; all zero for a word that the model does not know
    bias: Floats  # languages × classes

    def scores(self, rows: Rows) -> Floats:
        """Documents × classes: counts · weights + the bias of the document's language."""
        return np.asarray(dense(rows.counts @ self.weights) + self.bias[rows.language])

    def has_known_word(self, rows: Rows) -> NDArray[np.bool_]:
        """Whether each document has a word with a weight that is not zero."""
        return np.asarray(rows.counts @ self._is_known > 0)

    def stored(self, prefix: str) -> tuple[dict[str, NDArray[Any]], dict[str, Any]]:
        """The arrays that have a row for each word, and the rest as JSON.

        Sparse weights become two arrays, of values and of their classes, whose rows are padded with zeros (ELLPACK).
        """
        weights, parameters = self.weights, {f"{prefix}bias": self.bias.tolist()}
        if not isinstance(weights, sparse.csr_array):
            return {f"{prefix}weights": weights}, parameters
        lengths = np.diff(weights.indptr)
        is_used = np.arange(max(1, lengths.max(initial=0))) < lengths[:, None]
        values, columns = np.zeros(is_used.shape, np.float32), np.zeros(is_used.shape, np.int16)
        values[is_used], columns[is_used] = weights.data, weights.indices
        return {f"{prefix}weights": values, f"{prefix}classes": columns}, parameters

    @classmethod
    def from_stored(cls, prefix: str, arrays: dict[str, NDArray[Any]], parameters: dict[str, Any]) -> Self:
        weights, bias = arrays[f"{prefix}weights"], np.array(parameters[f"{prefix}bias"])
        if f"{prefix}classes" in arrays:
            return cls(_from_padded(weights, arrays[f"{prefix}classes"], bias.shape[1]), bias)
        return cls(weights, bias)

    @functools.cached_property
    def _is_known(self) -> Floats:
        return np.asarray(row_lengths(self.weights) > 0, np.float32)


def weights_by_chunks(compute: Callable[[slice], Floats], words: int, classes: int) -> Matrix:
    """Words × classes, from a function that gives the dense weights of a slice of the classes.

    With many classes the result is sparse: each word keeps its weights of largest magnitude, and the whole dense matrix
    is never in memory.
    """
    if classes <= MAX_DENSE_CLASSES:
        return compute(slice(0, classes))
    per_word = min(classes, max(_MIN_WEIGHTS_PER_WORD, MAX_WEIGHTS // max(1, words)))
    values, columns = np.zeros((words, per_word), np.float32), np.zeros((words, per_word), np.int16)
    for first_class in range(0, classes, _CLASSES_AT_ONCE):
        chunk = slice(first_class, min(classes, first_class + _CLASSES_AT_ONCE))
        new_values, new_columns = compute(chunk), np.arange(chunk.start, chunk.stop, dtype=np.int16)
        for first_word in range(0, len(new_values), _WORDS_AT_ONCE):
            rows = slice(first_word, first_word + _WORDS_AT_ONCE)
            all_values = np.hstack([values[rows], new_values[rows]])
            all_columns = np.hstack([columns[rows], np.broadcast_to(new_columns, new_values[rows].shape)])
            largest = np.argpartition(-np.abs(all_values), per_word, axis=1)[:, :per_word]
            values[rows] = np.take_along_axis(all_values, largest, 1)
            columns[rows] = np.take_along_axis(all_columns, largest, 1)
    return _from_padded(values, columns, classes)


def pruned(weights: Matrix) -> Matrix:
    """Keeps about MAX_WEIGHTS of sparse weights: those that are largest relative to the length of their word's row."""
    if not isinstance(weights, sparse.csr_array) or weights.nnz <= MAX_WEIGHTS:
        return weights
    relative = np.abs(unit_rows(weights).data)
    threshold = np.partition(relative, -MAX_WEIGHTS)[-MAX_WEIGHTS]
    return kept_entries(weights, relative >= threshold)


def stacked(parts: Sequence[Matrix]) -> Matrix:
    """The parts' rows in one float32 matrix, which is sparse if any part is."""
    if any(map(sparse.issparse, parts)):
        return sparse.vstack(list(map(sparse.csr_array, parts)), format="csr", dtype=np.float32)
    return np.vstack(parts, dtype=np.float32)


def _from_padded(values: Floats, columns: NDArray[Any], classes: int) -> sparse.csr_array:
    is_used = values != 0
    starts = np.concatenate([[0], np.cumsum(is_used.sum(axis=1))]).astype(np.int32)
    return sparse.csr_array((values[is_used], columns[is_used].astype(np.int32), starts), (len(values), classes))
