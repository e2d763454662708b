"""The paper's stacked matrix: one row for a document and its translation."""

import numpy as np
from scipy import sparse

from cltc_spark.maths.rows import Rows


def join_pairs(rows: Rows) -> Rows:
    """Adds up the weighted rows that share a pair, which must all be here."""
    paired = rows[rows.pair != 0]
    paired = paired[np.lexsort((paired.fingerprint, paired.language, paired.pair))]
    _, starts, sizes = np.unique(paired.pair, return_index=True, return_counts=True)
    weights = np.minimum(1, 2 / sizes)  # an id that many texts share weighs no more than a pair
    members = (np.repeat(weights, sizes), np.arange(len(paired)), np.append(starts, len(paired)))
    sums = sparse.csr_array(members, shape=(len(starts), len(paired))) @ paired.counts
    first = paired[starts]
    joined = Rows(sums, first.language, first.label, first.fingerprint, first.pair)
    return Rows.stack([rows[rows.pair == 0], joined])
