import numpy as np
from cluster_matrices import VOCABULARY

from cltc_spark.cluster.describe.keywords import keywords
from cltc_spark.cluster.parameters import SharedParameters
from cltc_spark.cluster.shared.sums import ClusterSums

PARAMETERS = SharedParameters()


def test_keywords_are_readable_and_distinctive_words_come_before_frequent_ones():
    sums = ClusterSums(np.array([[5, 4, 0, 0, 3, 0], [5, 0, 4, 0, 0, 3]], float), np.full((2, 2), 10))
    first, second = keywords(sums, VOCABULARY, PARAMETERS)
    assert [keyword["word"] for keyword in first["en"]] == ["economy", "people"]
    assert second["zh"] == [{"word": "球队", "translation": "team"}]


def test_a_language_that_has_only_outliers_in_a_cluster_gets_translated_keywords():
    sums = ClusterSums(np.array([[1, 0, 0, 4, 0, 0.1], [1, 4, 0, 0, 3, 0]]), np.array([[40, 10], [1, 10]]))
    assert keywords(sums, VOCABULARY, PARAMETERS)[0]["zh"] == [{"word": "医生", "translation": "doctor"}]
