import numpy as np
import pytest
from cluster_matrices import Batches, rows_of

from cltc_spark.cluster.paper.weighting import entropy_weights


def test_entropy_weight_is_one_for_a_word_of_one_document_and_nearly_zero_for_a_word_of_all():
    rows = rows_of([[5, 1, 2, 3], [0, 1, 2, 1], [0, 1, 0, 0], [0, 1, 0, 0]])
    uneven = 1 + (0.75 * np.log2(0.75) + 0.25 * np.log2(0.25)) / 2
    assert entropy_weights(Batches(rows, 3)) == pytest.approx([1, 0, 0.5, uneven], abs=1e-4)
