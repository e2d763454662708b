"""φ: a document as a vector of the features that all languages share."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator

from cltc_spark.bridge.lexicon.features import WordFeatures
from cltc_spark.classify.parameters import DefaultParameters
from cltc_spark.maths.arrays import (
    TINY,
    Floats,
    log_tf,
    row_lengths,
    scaled_columns,
    scaled_rows,
    smoothed_idf,
    used_columns,
)
from cltc_spark.maths.rows import Rows

_DOCUMENTS_AT_ONCE = 2000


@dataclass(frozen=True)
class FeatureSpace:
    """φ = t F (I - B Bᵀ), where t is a document's row of 1 + log count.

    The last factor projects out the direction of general text, so that style counts for no class.
    """

    words: sparse.csr_array  # F: vocabulary × features
    background: Floats  # B: features × languages, an orthonormal basis of the languages' mean documents

    @classmethod
    def of(cls, features: WordFeatures, labelled: Rows, parameters: DefaultParameters) -> Self:
        """F[w,f] = the word's IDF in general text × the lexicon's weight × a power of the feature's IDF in `labelled`.

        A document adds at most 1 to a feature's document frequency, and less if it has only a weak link to it.
        """
        width = features.matrix.shape[1]
        idf = np.ones(width)
        if len(labelled):
            parts = _products(labelled.counts, features.matrix)
            frequencies = sum(np.bincount(part.indices, np.minimum(part.data, 1), width) for part in parts)
            idf = smoothed_idf(np.asarray(frequencies), len(labelled)) ** parameters.feature_idf_power
        words = scaled_rows(scaled_columns(features.matrix, idf), features.general_idf)
        background = features.background.toarray() * idf * parameters.remove_background
        basis = linalg.orth(background.T) * background.any(axis=0)[:, None]  # clears rounding noise from the zeros
        return cls(words, basis.astype(np.float32))

    def unit_documents(self, counts: sparse.csr_array) -> sparse.csr_array:
        """t / ‖φ‖, documents × vocabulary, where ‖φ‖² = ‖t F‖² - ‖t F B‖²."""
        weighted = log_tf(counts)
        squares = np.concatenate([row_lengths(part) ** 2 for part in _products(weighted, self.words)])
        squares -= np.square(weighted @ (self.words @ self.background)).sum(axis=1)
        return sparse.csr_array(scaled_rows(weighted, 1 / np.sqrt(np.maximum(squares, TINY))))


class DesignMatrix(LinearOperator):  # type: ignore[misc]
    """Documents × features: a row of φ for each row of `documents`. It would be dense, so it is kept as its factors.

    Its columns, and those of its `space`, are only the features that the documents or the background have.
    """

    def __init__(self, space: FeatureSpace, documents: sparse.csr_array) -> None:
        words = used_columns(documents)
        features = np.union1d(used_columns(space.words[words]), np.flatnonzero(space.background.any(axis=1)))
        self.space = FeatureSpace(space.words[:, features], space.background[features])
        self._documents, self._words = documents[:, words], self.space.words[words]
        super().__init__(np.float32, (documents.shape[0], len(features)))

    def _matmat(self, weights: Floats) -> Floats:
        return np.asarray(self._documents @ (self._words @ self._without_background(weights)))

    def _rmatmat(self, values: Floats) -> Floats:
        return self._without_background(self._words.T @ (self._documents.T @ values))

    def _without_background(self, vectors: Floats) -> Floats:
        return np.asarray(vectors - self.space.background @ (self.space.background.T @ vectors))


def _products(documents: sparse.csr_array, words: sparse.csr_array) -> Iterator[sparse.csr_array]:
    """documents · words, a few rows at a time."""
    for start in range(0, documents.shape[0], _DOCUMENTS_AT_ONCE):
        yield documents[start : start + _DOCUMENTS_AT_ONCE] @ words
