"""Word counts to weighted rows."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.maths.arrays import TINY, Floats, Integers, log_tf_idf, with_values
from cltc_spark.maths.ranking import largest_in_rows
from cltc_spark.maths.rows import Dataset, Rows


@dataclass(frozen=True)
class Weighting:
    """TF-IDF rows of length one or, given `entropy`, the paper's log-entropy weights."""

    idf: Floats
    entropy: Floats | None = None
    top_words: int = 0  # the paper's s; 0 keeps every word

    def rows(self, rows: Rows) -> Rows:
        return replace(rows, counts=self(rows.counts))

    def __call__(self, counts: sparse.csr_array) -> sparse.csr_array:
        if self.top_words:
            counts = top_words(counts, self.idf, self.top_words)
        if self.entropy is None:
            return log_tf_idf(counts, self.idf)
        return with_values(counts, np.log2(1 + counts.data.astype(np.float64)) * self.entropy[counts.indices])


def inverse_frequencies(documents_with_word: Integers, documents: Integers) -> Floats:
    """Always positive, so that a document of common words still has a direction."""
    idf: Floats = np.log((documents + 1) / documents_with_word)
    return idf


def reliability(documents_with_word: Integers) -> Floats:
    """A word of one or two documents has the highest IDF, but links almost nothing: it mostly adds length."""
    return documents_with_word / (documents_with_word + 1)


def top_words(counts: sparse.csr_array, idf: Floats, count: int) -> sparse.csr_array:
    """The counts of each row's `count` best words by TF-IDF."""
    best = largest_in_rows(with_values(counts, counts.data * idf[counts.indices]), count)
    return with_values(best, np.rint(best.data / idf[best.indices]))


def entropy_weights(data: Dataset) -> Floats:
    """G = 1 + Σ p·lb(p) / lb(n), where p is a document's share of the word's occurrences."""
    documents, totals, spread = data.sum(_entropy_sums, None)
    totals = np.maximum(totals, 1)
    entropy = np.log2(totals) - spread / totals
    weights: Floats = np.maximum(1 - entropy / np.log2(max(documents, 2)), np.sqrt(TINY))
    return weights


def _entropy_sums(rows: Rows, _: None) -> tuple[int, NDArray[Any], NDArray[Any]]:
    """Σ p·lb(p) = Σ tf·lb(tf) / gf − lb(gf), which one pass can gather."""
    values, columns, width = rows.counts.data.astype(np.float64), rows.counts.indices, rows.counts.shape[1]
    return len(rows), np.bincount(columns, values, width), np.bincount(columns, values * np.log2(values), width)
