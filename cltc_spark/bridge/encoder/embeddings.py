"""A vector for any document, from the encoder's vectors for some words and for the openings of some documents."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import linalg, sparse

from cltc_spark.bridge.encoder.parameters import EncoderParameters
from cltc_spark.maths.arrays import Floats, log_tf, unit_rows
from cltc_spark.maths.rows import Rows
from cltc_spark.text.vocabulary import Index


@dataclass(frozen=True)
class WordSums:
    """w = unit(t · weights · vectors), where t is a document's row of 1 + log count."""

    weights: sparse.csr_array  # vocabulary × encoded words
    vectors: Floats  # encoded words × dimensions, less the mean of their language

    def of(self, rows: Rows) -> Floats:
        return np.asarray(unit_rows(log_tf(rows.counts) @ self.weights @ self.vectors), np.float32)


@dataclass(frozen=True)
class Embeddings:
    """A document's vector is unit(o + `word_sum_weight` σ w).

    o is the encoder's vector for the document's opening, and w is from `WordSums`. σ is the RMS distance of the word
    vectors from their mean. It is small for an encoder whose vectors lie in a narrow cone.

    Where the opening was not encoded, o = unit([w, 1] · `imputation`).
    """

    word_sums: WordSums
    spread: float  # σ
    index: Index  # of the encoded documents' fingerprints
    openings: Floats  # encoded documents × dimensions
    imputation: Floats  # (dimensions + 1) × dimensions
    parameters: EncoderParameters

    @classmethod
    def fit(
        cls, word_sums: WordSums, raw_words: Floats, rows: Rows, openings: Floats, parameters: EncoderParameters
    ) -> Self:
        """`openings` has a vector for each of `rows`, and `raw_words` those of the words before centring.

        The imputation is a ridge regression of o on [w, 1], which shrinks towards o = σ w + the mean word.
        """
        mean = raw_words.mean(axis=0)
        spread = float(np.sqrt(np.square(raw_words - mean).sum(axis=1).mean()))
        prior = np.vstack([spread * np.eye(len(mean)), mean])
        design = _with_ones(word_sums.of(rows))
        gram = design.T @ design + parameters.imputation_penalty * np.eye(len(prior))
        imputation = prior + linalg.solve(gram, design.T @ (openings - design @ prior), assume_a="pos")
        fingerprints, first = np.unique(rows.fingerprint, return_index=True)
        index = Index((), fingerprints, first.astype(np.int32))
        return cls(word_sums, spread, index, openings, imputation.astype(np.float32), parameters)

    def of(self, rows: Rows) -> Floats:
        """Documents × dimensions."""
        word_sums, places = self.word_sums.of(rows), self.index.find(rows.fingerprint)
        openings = unit_rows(_with_ones(word_sums) @ self.imputation)
        openings[places >= 0] = self.openings[places[places >= 0]]
        combined = openings + self.parameters.word_sum_weight * self.spread * word_sums
        return np.asarray(unit_rows(combined), np.float32)


def _with_ones(matrix: Floats) -> Floats:
    return np.column_stack([matrix, np.ones(len(matrix), matrix.dtype)])
