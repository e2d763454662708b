"""The space in which a document's neighbours are found among the input of its own language."""

import numpy as np
from scipy import linalg, sparse

from cltc_spark.classify.parameters import DefaultParameters
from cltc_spark.maths.arrays import (
    TINY,
    Floats,
    document_frequencies,
    row_lengths,
    scaled_columns,
    scaled_rows,
    smoothed_idf,
    unit_rows,
    used_columns,
)

_RANK_TOLERANCE = 1e-5  # of the largest eigenvalue; a smaller one is rounding noise


def lsa_vectors(documents: sparse.csr_array, features: sparse.csr_array, parameters: DefaultParameters) -> Floats:
    """Documents × dimensions: the rows of U Σ, where U Σ Vᵀ is a truncated SVD of M = [X, X F].

    X is `documents`, documents × words. F is `features`, words × features, weighted by √IDF and in rows of length one.
    It is a randomised SVD, by subspace iteration on M Mᵀ.

    The largest dimension is left out, as it holds what all the documents have in common. Rows are scaled to length
    one, except the very short: such a document shares few words with the others, so its direction is mostly noise.
    """
    size, dimensions = documents.shape[0], parameters.lsa_dimensions
    features = features[:, used_columns(features)]
    feature_frequencies = np.minimum(size, document_frequencies(documents) @ features.sign())  # an upper bound
    features = unit_rows(scaled_columns(features, np.sqrt(smoothed_idf(feature_frequencies, size))))

    def times_gram(vectors: Floats) -> Floats:
        """M Mᵀ · vectors = X (I + F Fᵀ) Xᵀ · vectors."""
        words = documents.T @ vectors
        return np.asarray(documents @ (words + features @ (features.T @ words)))

    width = min(size, dimensions + parameters.lsa_oversamples)
    basis = np.random.default_rng(0).standard_normal((size, width), np.float32)
    for _ in range(parameters.lsa_power_iterations):
        basis = linalg.qr(times_gram(basis), mode="economic")[0]
    image = times_gram(basis)
    eigenvalues, eigenvectors = np.linalg.eigh(basis.T @ image)  # Σ², in rising order
    kept = np.flatnonzero(eigenvalues > _RANK_TOLERANCE * eigenvalues[-1])[-dimensions:-1]
    vectors = image @ (eigenvectors[:, kept] / np.sqrt(eigenvalues[kept]))

    norms = row_lengths(vectors)
    min_norm = parameters.min_relative_norm * np.median(norms) + TINY
    return np.asarray(scaled_rows(vectors, 1 / np.maximum(norms, min_norm)), np.float32)


def cosine_kernel(first: Floats, second: Floats, power: float) -> Floats:
    """max(0, first · secondᵀ)^power, for two sets of LSA vectors. It is computed in place, as it is large."""
    cosines = first @ second.T
    np.clip(cosines, 0, 1, out=cosines)
    return np.asarray(np.power(cosines, np.float32(power), out=cosines))
