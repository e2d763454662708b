"""The report's map, drawn from the documents' latent vectors alone, so that clusters which overlap are seen to.

Some documents, the landmarks, are laid out by t-SNE. Any document is then placed among the landmarks nearest to it.
"""

import base64
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from cltc_spark.maths.arrays import TINY, Floats, Integers, unit_rows, with_fixed_signs
from cltc_spark.maths.ranking import ranks_in_groups
from cltc_spark.maths.rows import Rows
from cltc_spark.maths.tsne import tsne

# Set by judgement, on maps of news, help pages and exam questions.
MAP_DIMENSIONS = 64  # the strongest of the latent space. With 200, forty topics are harder to make out
_LANDMARKS = 1000  # the time of t-SNE grows with their square
_NEIGHBOURS = 10
_CROSS_LANGUAGE_WEIGHT = 8  # at 0, each topic has an island for each language
_START_SCALE = 0.1
_DISTANCE_FLOOR = 0.02
_SQUARINGS = 4  # a landmark weighs 1 / distance ^ (2 ^ this). With less, documents drift to the map's middle
_TIE = 1e-5  # cosines that differ by less are equal, so that rounding does not choose among neighbours
_DOCUMENTS_AT_ONCE = 64  # their weights then stay in the processor's cache


def landmark_rows(sample: Rows) -> Rows:
    """Taken from each language in turn, by fingerprint."""
    order = np.lexsort((sample.fingerprint, sample.language))
    return sample[order[np.argsort(ranks_in_groups(order, sample.language), kind="stable")[:_LANDMARKS]]]


@dataclass(frozen=True)
class Layout:
    """The arrays are single precision, as they are stored."""

    mean: Floats  # of the landmarks' unit vectors
    landmarks: Floats  # landmarks × dimensions: less the mean, and of length one again
    points: Floats  # landmarks × 2, from -1 to 1

    @classmethod
    def fit(cls, vectors: Floats, language: Integers) -> Self:
        """`vectors` are the landmarks', of length one."""
        mean = vectors.mean(axis=0)
        landmarks = unit_rows(vectors - mean)
        points: Floats = np.zeros((len(vectors), 2))
        if landmarks.any():
            axes = with_fixed_signs(np.linalg.svd(landmarks - landmarks.mean(axis=0), full_matrices=False).U[:, :2])
            points[:, : axes.shape[1]] = axes * np.sqrt(len(axes)) * _START_SCALE
            points = tsne(_affinities(landmarks, language), points)
        points = points / max(np.abs(points).max(), TINY)
        return cls(*(array.astype(np.float32) for array in (mean, landmarks, points)))

    def positions(self, vectors: Floats) -> Floats:
        """Documents × 2: the weighted mean of the landmarks' points (Shepard's interpolation).

        A landmark weighs (1 − cosine + `_DISTANCE_FLOOR`) ^ −16.
        """
        vectors, landmarks = unit_rows(vectors - self.mean), self.landmarks.T.astype(np.float64)
        points = np.column_stack([self.points, np.ones(len(self.points))])  # the third column sums the weights
        sums = np.empty((len(vectors), 3))
        for start in range(0, len(vectors), _DOCUMENTS_AT_ONCE):
            rows = slice(start, start + _DOCUMENTS_AT_ONCE)
            weights = 1 / (1 + _DISTANCE_FLOOR - vectors[rows] @ landmarks)
            for _ in range(_SQUARINGS):
                weights *= weights
            sums[rows] = weights @ points
        return sums[:, :2] / sums[:, 2:]

    def to_json(self) -> dict[str, Any]:
        """Each array as its shape, and its little-endian bytes in Base64."""
        return {
            name: {"shape": array.shape, "float32": base64.b64encode(array.astype("<f4").tobytes()).decode()}
            for name, array in vars(self).items()
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        arrays = {name: np.frombuffer(base64.b64decode(one["float32"]), "<f4") for name, one in stored.items()}
        return cls(**{name: array.reshape(stored[name]["shape"]) for name, array in arrays.items()})


def _affinities(landmarks: Floats, language: Integers) -> Floats:
    """P for t-SNE: the graph of nearest neighbours, with a like total for each landmark.

    A document's neighbours are mostly in its own language. So two of different languages are also linked, by
    `_CROSS_LANGUAGE_WEIGHT` × their cosine, if each is among the other's nearest foreign ones. A topic that only one
    language has gets few such links, and stays apart.
    """
    cosines, is_foreign = landmarks @ landmarks.T, language[:, None] != language
    near, foreign = _nearest(cosines, ~np.eye(len(cosines), dtype=bool)), _nearest(cosines, is_foreign)
    graph = 1.0 * near + near.T + _CROSS_LANGUAGE_WEIGHT * (foreign & foreign.T) * np.maximum(cosines, 0)
    graph /= graph.sum(axis=1, keepdims=True)
    return np.asarray((graph + graph.T) / (2 * len(graph)))


def _nearest(cosines: Floats, is_allowed: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Marks each row's `_NEIGHBOURS` largest allowed cosines. Among few documents, fewer count as near."""
    count = min(_NEIGHBOURS, max(1, len(cosines) // _NEIGHBOURS))
    least = np.partition(np.where(is_allowed, cosines, -np.inf), -count, axis=1)[:, [-count]]
    return np.asarray(is_allowed & (cosines >= least - _TIE))
