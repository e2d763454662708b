from contextlib import ExitStack

import numpy as np
from cluster_matrices import on_spark, rows_of, topical_counts

from cltc_spark.cluster.svd.pairs import join_pairs, join_pairs_on_spark


def test_a_pair_becomes_one_row_and_single_texts_stay():
    rows = rows_of([[1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 1, 0]], language=[0, 0, 1, 0], pair=[7, 0, 7, 9])
    assert np.allclose(join_pairs(rows).counts.toarray(), [[0, 1, 0], [1, 0, 1], [0, 1, 0]])


def test_pairs_are_joined_across_partitions(spark):
    rows = rows_of(topical_counts([20, 20])[0], pair=[*range(1, 16), *range(1, 16), *[0] * 10])
    with ExitStack() as cleanup:
        found = join_pairs_on_spark(on_spark(spark, rows), cleanup).sample(100)
    assert len(found) == 25
    assert np.allclose(found.counts.toarray(), join_pairs(rows).sample(100).counts.toarray())
