"""From word counts to weighted rows."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from cltc_spark.maths.arrays import Floats, Integers, log_tf_idf, with_values
from cltc_spark.maths.ranking import largest_in_rows
from cltc_spark.maths.rows import Rows


@dataclass(frozen=True)
class Weighting:
    """The word weights that a method fits and the model stores. Each array has a value for each word.

    Without `entropy`, a row is (1 + ln tf) × idf, scaled to length one.
    With it, a row is log₂(1 + tf) × entropy: Lan and Huang's equations 3.1 and 3.2. `idf` then only ranks the words.
    """

    idf: Floats
    entropy: Floats | None = None  # the paper's G
    top_words: int = 0  # the paper's s; 0 keeps every word

    def transform(self, counts: sparse.csr_array) -> sparse.csr_array:
        if self.top_words:
            counts = keep_top_words(counts, self.idf, self.top_words)
        if self.entropy is None:
            return log_tf_idf(counts, self.idf)
        local_weights = np.log2(1 + counts.data.astype(np.float64))
        return with_values(counts, local_weights * self.entropy[counts.indices])

    def transform_rows(self, rows: Rows) -> Rows:
        return replace(rows, counts=self.transform(rows.counts))


def inverse_document_frequencies(df: Integers, documents: Integers | int) -> Floats:
    """idf = ln((documents + 1) / df). It is always positive, so a document of common words still has a direction."""
    idf: Floats = np.log((documents + 1) / df)
    return idf


def keep_top_words(counts: sparse.csr_array, idf: Floats, top_words: int) -> sparse.csr_array:
    """The counts of each row's `top_words` best words by tf × idf (Lan and Huang, section 5.3)."""
    tf_idf = with_values(counts, counts.data * idf[counts.indices])
    best = largest_in_rows(tf_idf, top_words)
    return with_values(best, np.rint(best.data / idf[best.indices]))
