"""The teacher: a kernel SVM on the documents' embeddings. It is not linear in the words, so it only informs EM."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse.linalg import LinearOperator, aslinearoperator

from cltc_spark.bridge.encoder.embeddings import Embeddings
from cltc_spark.classify.default.statistics import centred, rms
from cltc_spark.classify.parameters import DefaultParameters
from cltc_spark.maths.arrays import TINY, Floats
from cltc_spark.maths.rows import Rows

_RANK_TOLERANCE = 1e-3  # a smaller eigenvalue of the landmarks' kernel is mostly rounding noise
_CLASSES_AT_ONCE = 100

Svm = Callable[[LinearOperator, slice, float], Floats]  # from the rows' features, some classes and λ to their weights


@dataclass(frozen=True)
class Teacher:
    """A document with the embedding e has the scores k(e, L) · weights, where k(a, b) = exp(-γ ‖a - b‖²).

    L is some of the examples. This is Nyström's method: a linear SVM on the features k(e, L) k(L, L)^(-1/2).
    """

    embeddings: Embeddings
    landmarks: Floats  # L: landmarks × dimensions
    weights: Floats  # landmarks × classes
    example_rms: float  # of the examples' own scores
    parameters: DefaultParameters

    @classmethod
    def train(cls, embeddings: Embeddings, rows: Rows, svm: Svm, classes: int, parameters: DefaultParameters) -> Self:
        vectors = embeddings.of(rows)
        landmarks = vectors[np.argsort(rows.fingerprint, kind="stable")[: parameters.landmarks]]
        eigenvalues, eigenvectors = np.linalg.eigh(_kernel(landmarks, landmarks, parameters))
        whitening = eigenvectors / np.sqrt(np.maximum(eigenvalues, _RANK_TOLERANCE))
        features = _kernel(vectors, landmarks, parameters) @ whitening
        chunks = [slice(start, start + _CLASSES_AT_ONCE) for start in range(0, classes, _CLASSES_AT_ONCE)]
        weights = np.hstack([svm(aslinearoperator(features), chunk, parameters.teacher_penalty) for chunk in chunks])
        return cls(embeddings, landmarks, whitening @ weights, rms(features @ weights), parameters)

    def scores(self, vectors: Floats) -> Floats:
        """Documents × classes, with an `rms` of about one. Pseudo-documents steady the scale of a small sample."""
        parameters, size = self.parameters, len(vectors)
        scores = centred(_kernel(vectors, self.landmarks, parameters) @ self.weights)
        pseudo_sum = parameters.scale_pseudo_documents * (parameters.teacher_rms_ratio * self.example_rms) ** 2
        scale = np.sqrt((size * rms(scores) ** 2 + pseudo_sum) / (size + parameters.scale_pseudo_documents))
        return np.asarray(scores / (scale + TINY), np.float32)


def _kernel(first: Floats, second: Floats, parameters: DefaultParameters) -> Floats:
    distances = np.square(first).sum(axis=1)[:, None] + np.square(second).sum(axis=1) - 2 * first @ second.T
    return np.asarray(np.exp(-parameters.kernel_gamma * distances), np.float32)
