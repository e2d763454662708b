"""The space in which the paper's methods compare documents: the words themselves, or their latent projection.

With the word vectors U, the latent cosine of a row x and a centre m is (xU / ‖xU‖) · (mU / ‖mU‖). The code keeps the
row as x / ‖xU‖, which is still sparse, and the centre as mUUᵀ / ‖mU‖. Their dot product is that same cosine, so a
pass never needs U. Without an SVD, U is the identity.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from cltc_spark.maths.arrays import Floats, Matrix, row_lengths, scaled_rows, unit_rows

_MIN_LENGTH = 1e-4  # a unit row's projection that is shorter is the solver's error: the row lies outside the space


@dataclass(frozen=True)
class VectorSpace:
    word_vectors: Floats | None = None  # U_k of equation 3.8: words × dimensions, with orthonormal columns

    def project(self, rows: Matrix) -> Matrix:
        return rows if self.word_vectors is None else rows @ self.word_vectors

    def normalise(self, weighted: sparse.csr_array) -> sparse.csr_array:
        """x / ‖xU‖ for each row x. A row outside the space becomes zero."""
        weighted = unit_rows(weighted)
        lengths = row_lengths(self.project(weighted))
        return scaled_rows(weighted, (lengths > _MIN_LENGTH) / np.maximum(lengths, _MIN_LENGTH))

    def centres(self, sums: Floats) -> Floats:
        """mUUᵀ / ‖mU‖ for each sum m of normalised rows. Both are clusters × words."""
        directions: Floats = unit_rows(self.project(sums))
        return directions if self.word_vectors is None else directions @ self.word_vectors.T
