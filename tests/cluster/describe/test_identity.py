import numpy as np
from cluster_matrices import VOCABULARY

from cltc_spark.cluster.describe.identity import Identities
from cltc_spark.cluster.parameters import SharedParameters
from cltc_spark.cluster.shared.sums import ClusterSums

PARAMETERS = SharedParameters()
ECONOMY, SPORT, HEALTH = [1, 4, 0, 0, 0, 0], [1, 0, 4, 0, 0, 0], [1, 0, 0, 4, 0, 0]


def identities(word_sums, previous=None, sizes=None):
    english = sizes or [10] * len(word_sums)
    sums = ClusterSums(np.array(word_sums, float), np.array([english, [0] * len(word_sums)]))
    return Identities.of(sums, VOCABULARY, previous, PARAMETERS)


def test_first_ids_go_by_size():
    assert identities([ECONOMY, SPORT, HEALTH], sizes=[5, 20, 10]).ids == [2, 0, 1]


def test_a_cluster_keeps_its_id_and_a_retired_id_never_returns():
    first = identities([ECONOMY, SPORT])
    second = identities([HEALTH, ECONOMY], first)
    assert second.ids == [2, 0]
    assert identities([SPORT, ECONOMY], identities([ECONOMY], second)).ids == [3, 0]


def test_of_a_cluster_that_splits_the_closer_part_keeps_the_id():
    assert identities([SPORT, ECONOMY], identities([[1, 4, 3, 0, 0, 0]])).ids == [1, 0]
