import numpy as np
from cluster_matrices import rows_of, topical_counts
from scipy import sparse

from cltc_spark.cluster.parameters import SharedParameters
from cltc_spark.cluster.shared.near_copies import find_near_copies

PARAMETERS = SharedParameters()


def test_near_copies_are_thinned_and_other_documents_stay():
    counts, _ = topical_counts([50, 50])
    error_pages = sparse.hstack([np.ones((200, 10)), sparse.eye_array(200), sparse.eye_array(200)])
    rows = rows_of(sparse.block_diag([counts, error_pages], format="csr"))
    assert find_near_copies(rows, 2, PARAMETERS).remove_from(rows).fingerprint.tolist() == list(range(1, 104))
    assert len(find_near_copies(rows, 150, PARAMETERS).remove_from(rows)) == 300


def test_topics_of_few_words_are_not_near_copies():
    counts, _ = topical_counts([50, 50], topic_words=5, common_words=3)
    assert not find_near_copies(rows_of(counts), 2, PARAMETERS).families
