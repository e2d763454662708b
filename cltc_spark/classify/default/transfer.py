"""The first stage: a linear SVM on features that both languages share, as weights for the words of both."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator

from cltc_spark.classify.linear import weights_by_chunks
from cltc_spark.classify.parameters import Parameters
from cltc_spark.lexicon.features import WordFeatures
from cltc_spark.maths.arrays import TINY, Floats, Matrix, log_tf, row_lengths, scaled_columns, scaled_rows, used_columns
from cltc_spark.maths.least_squares import squared_hinge
from cltc_spark.maths.rows import Rows

_PROBES, _NEAREST = 128, 3  # input documents, and examples for each, over which closeness is averaged
_SLICE = 2000  # documents whose features are in memory at one time


@dataclass(frozen=True)
class FeatureSpace:
    """A document's φ is its word weights times `words`, less the part along the columns of `background`."""

    words: sparse.csr_array  # vocabulary × features
    background: Floats  # features × languages, orthonormal: general text, which belongs to no class

    @classmethod
    def of(cls, features: WordFeatures, labelled: Rows, parameters: Parameters) -> Self:
        """A feature is weighted by a power of its IDF in the labelled documents, if there are any."""
        idf = np.ones(features.matrix.shape[1])
        if len(labelled):
            frequencies = sum(
                np.bincount(part.indices, np.minimum(part.data, 1), len(idf))
                for part in _products(labelled.counts, features.matrix)
            )
            idf = np.log((len(labelled) + 1) / (frequencies + 0.5)) ** parameters.feature_idf_power
        words = scaled_rows(scaled_columns(features.matrix, idf), features.rarity)
        background = features.background.toarray() * idf * parameters.remove_background
        basis = linalg.orth(background.T) * background.any(axis=0)[:, None]  # without rounding noise in the zeros
        return cls(words, basis.astype(np.float32))

    def unit_documents(self, counts: sparse.csr_array) -> sparse.csr_array:
        """1 + log count for each word, scaled so that each document's φ has length one."""
        weighted = log_tf(counts)
        squares = np.concatenate([row_lengths(part) ** 2 for part in _products(weighted, self.words)])
        squares -= np.square(weighted @ (self.words @ self.background)).sum(axis=1)
        return sparse.csr_array(scaled_rows(weighted, 1 / np.sqrt(np.maximum(squares, TINY))))


class Design(LinearOperator):  # type: ignore[misc]
    """Documents × features: their φ, as a product that is never formed. It has only the features that they reach."""

    def __init__(self, space: FeatureSpace, documents: sparse.csr_array) -> None:
        used = used_columns(documents)
        reached = np.union1d(used_columns(space.words[used]), np.flatnonzero(space.background.any(axis=1)))
        self.space = FeatureSpace(space.words[:, reached], space.background[reached])
        self._documents, self._words = documents[:, used], self.space.words[used]
        super().__init__(np.float32, (documents.shape[0], len(reached)))

    def _matmat(self, weights: Floats) -> Floats:
        return np.asarray(self._documents @ (self._words @ self._without_background(weights)))

    def _rmatmat(self, values: Floats) -> Floats:
        return self._without_background(self._words.T @ (self._documents.T @ values))

    def _without_background(self, vectors: Floats) -> Floats:
        return np.asarray(vectors - self.space.background @ (self.space.background.T @ vectors))


@dataclass(frozen=True)
class Transfer:
    space: FeatureSpace
    weights: Matrix  # vocabulary × classes: a document's scores are (1 + log counts) · weights
    lengths: Floats  # of each class's weight vector over the features
    design: Design  # its first rows are the examples
    examples: int

    @classmethod
    def train(cls, space: FeatureSpace, examples: Rows, fixed: Rows, classes: int, parameters: Parameters) -> Self:
        """The `fixed` documents teach only the classes that have no example.

        They are few and unevenly spread, but far nearer to the input, so they would outweigh the examples.
        """
        is_new = np.bincount(examples.label, minlength=classes) == 0
        rows = Rows.stack([examples, fixed]) if is_new.any() else examples
        design, lengths = Design(space, space.unit_documents(rows.counts)), np.zeros(classes, np.float32)
        sizes, is_example = np.bincount(rows.label), np.arange(len(rows)) < len(examples)
        balance = (sizes[sizes > 0].mean() / sizes[rows.label]) ** parameters.class_balance

        def word_weights(chunk: slice) -> Floats:
            is_positive = rows.label[:, None] == np.arange(classes)[chunk]
            weights = balance[:, None] * (is_example[:, None] | is_new[chunk])
            solution = squared_hinge(design, is_positive, weights, parameters.svm_penalty)
            lengths[chunk] = np.linalg.norm(solution, axis=0)
            return np.asarray(design.space.words @ solution)

        return cls(
            space, weights_by_chunks(word_weights, space.words.shape[0], classes), lengths, design, len(examples)
        )

    def closeness(self, sample: Rows) -> float:
        """The mean cosine between an input document and the examples nearest to it."""
        if not (len(sample) and self.examples):
            return 0
        probes = self.space.unit_documents(sample.counts[:_PROBES]) @ self.design.space.words
        cosines = self.design.matmat(probes.T.toarray(order="C"))[: self.examples]
        return max(0, float(np.sort(cosines, axis=0)[-_NEAREST:].mean()))


def _products(documents: sparse.csr_array, words: sparse.csr_array) -> Iterator[sparse.csr_array]:
    return (documents[start : start + _SLICE] @ words for start in range(0, documents.shape[0], _SLICE))
