"""The paper's stacked matrix: one row for a document and its translation."""

import numpy as np
from scipy import sparse

from cltc_spark.cluster.arrays import unit_rows
from cltc_spark.maths.rows import Rows


def join_pairs(rows: Rows) -> Rows:
    """Adds up the weighted rows that share a pair, which must all be here. The sum has length one, like any row."""
    paired = rows[rows.pair != 0]
    paired = paired[np.lexsort((paired.fingerprint, paired.language, paired.pair))]
    starts = np.unique(paired.pair, return_index=True)[1]
    members = (np.ones(len(paired)), np.arange(len(paired)), np.append(starts, len(paired)))
    sums = sparse.csr_array(members, shape=(len(starts), len(paired))) @ paired.counts
    first = paired[starts]
    joined = Rows(unit_rows(sums), first.language, first.label, first.fingerprint, first.pair)
    return Rows.stack([rows[rows.pair == 0], joined])
