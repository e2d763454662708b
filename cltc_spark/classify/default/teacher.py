"""The teacher: a kernel SVM on the documents' embeddings. It is not linear in the words, so it only informs EM."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse.linalg import LinearOperator, aslinearoperator

from cltc_spark.bridge.encoder.embeddings import Embeddings
from cltc_spark.classify.default.statistics import centred, rms
from cltc_spark.classify.parameters import DefaultParameters
from cltc_spark.maths.arrays import TINY, Floats, group_sums, unit_rows
from cltc_spark.maths.rows import Rows

_RANK_TOLERANCE = 1e-3  # a smaller eigenvalue is mostly rounding noise
_CLASSES_AT_ONCE = 100

Svm = Callable[[LinearOperator, slice, float], Floats]  # from the rows' features, some classes and λ to their weights


@dataclass(frozen=True)
class Teacher:
    """A document with the embedding e has the scores k(u, L) · weights, where u = unit(e · whitening).

    k(a, b) = exp(γ (a · b - 1)), and L is the u of some examples. This is Nyström's method: the SVM is a linear one
    on the features k(u, L) k(L, L)^(-1/2).
    """

    embeddings: Embeddings
    whitening: Floats  # dimensions × dimensions: shrinks the directions in which one class's examples differ
    class_means: Floats  # of u: classes × dimensions
    landmarks: Floats  # L: landmarks × dimensions
    weights: Floats  # landmarks × classes
    gamma: float  # γ
    example_rms: float  # of the examples' own scores
    parameters: DefaultParameters

    @classmethod
    def train(cls, embeddings: Embeddings, rows: Rows, svm: Svm, classes: int, parameters: DefaultParameters) -> Self:
        """whitening = (the covariance within the classes / σ² + `whitening_shrinkage` I / dimensions)^(-1/2).

        σ is the encoder's `spread`, and γ = `kernel_sharpness` / σ².
        """
        sizes = np.maximum(np.bincount(rows.label, minlength=classes), 1).astype(np.float32)[:, None]

        def class_means(vectors: Floats) -> Floats:
            return np.asarray(group_sums(vectors, rows.label, len(sizes)) / sizes)

        vectors = embeddings.of(rows)
        residuals = vectors - class_means(vectors)[rows.label]
        shrinkage = parameters.whitening_shrinkage / vectors.shape[1]
        residuals /= embeddings.spread
        whitening = _inverse_root(residuals.T @ residuals / len(rows) + shrinkage * np.eye(vectors.shape[1]))
        vectors = unit_rows(vectors @ whitening)

        landmarks = vectors[np.argsort(rows.fingerprint, kind="stable")[: parameters.landmarks]]
        gamma = parameters.kernel_sharpness / embeddings.spread**2
        basis = _inverse_root(_kernel(landmarks, landmarks, gamma))
        features = _kernel(vectors, landmarks, gamma) @ basis
        chunks = [slice(start, start + _CLASSES_AT_ONCE) for start in range(0, classes, _CLASSES_AT_ONCE)]
        weights = np.hstack([svm(aslinearoperator(features), chunk, parameters.teacher_penalty) for chunk in chunks])
        example_rms = rms(features @ weights)
        return cls(
            embeddings, whitening, class_means(vectors), landmarks, basis @ weights, gamma, example_rms, parameters
        )

    def scores(self, embeddings: Floats) -> Floats:
        """Documents × classes for one language's sample, with an `rms` of about one.

        The sample's style and language move all its vectors alike. That offset is their mean distance from the mean
        of their own class, and is subtracted. The sample's own mean would not do, as it may hold just one class.
        """
        parameters, size = self.parameters, len(embeddings)
        vectors = unit_rows(embeddings @ self.whitening)
        labels = self._raw_scores(vectors).argmax(axis=1)
        offset = (vectors - self.class_means[labels]).sum(axis=0) / (size + parameters.pseudo_documents)
        scores = centred(self._raw_scores(unit_rows(vectors - offset)))

        pseudo_sum = parameters.scale_pseudo_documents * (parameters.teacher_rms_ratio * self.example_rms) ** 2
        scale = np.sqrt((size * rms(scores) ** 2 + pseudo_sum) / (size + parameters.scale_pseudo_documents))
        return np.asarray(scores / (scale + TINY), np.float32)

    def _raw_scores(self, vectors: Floats) -> Floats:
        return _kernel(vectors, self.landmarks, self.gamma) @ self.weights


def _kernel(first: Floats, second: Floats, gamma: float) -> Floats:
    return np.asarray(np.exp(gamma * (first @ second.T - 1)), np.float32)


def _inverse_root(matrix: Floats) -> Floats:
    """R, such that R Rᵀ is the inverse of the symmetric matrix."""
    eigenvalues, eigenvectors = np.linalg.eigh(matrix)
    return np.asarray(eigenvectors / np.sqrt(np.maximum(eigenvalues, _RANK_TOLERANCE)), np.float32)
