"""The space in which the paper's methods compare documents: the words themselves, or their latent projection.

Documents stay sparse rows throughout. A row is scaled so that its projection has length one, and a centre is kept as
word weights, so their product is the cosine in the latent space and no pass needs the word vectors.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from cltc_spark.maths.arrays import Floats, Matrix, row_lengths, scaled_rows, unit_rows

_OUTSIDE = 1e-4  # a projection this short is the solver's error: the document's words lie outside the space


@dataclass(frozen=True)
class Space:
    word_vectors: Floats | None = None  # words × dimensions, with orthonormal columns

    def project(self, rows: Matrix) -> Matrix:
        return rows if self.word_vectors is None else rows @ self.word_vectors

    def normalise(self, weighted: sparse.csr_array) -> sparse.csr_array:
        """A row outside the space becomes zero."""
        weighted = unit_rows(weighted)
        lengths = row_lengths(self.project(weighted))
        return scaled_rows(weighted, (lengths > _OUTSIDE) / np.maximum(lengths, _OUTSIDE))

    def centres(self, sums: Floats) -> Floats:
        """From sums of normalised rows: clusters × words."""
        directions: Floats = unit_rows(self.project(sums))
        return directions if self.word_vectors is None else directions @ self.word_vectors.T
