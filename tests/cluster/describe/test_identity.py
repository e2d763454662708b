import numpy as np
import pyarrow as pa

from cltc_spark.cluster.describe.identity import Identities
from cltc_spark.cluster.describe.keywords import keywords
from cltc_spark.cluster.shared.sums import Tally
from cltc_spark.text.vocabulary import Vocabulary

VOCABULARY = Vocabulary(
    ("en", "zh"),
    pa.table(
        {
            "lang": ["en"] * 4 + ["zh"] * 2,
            "term": ["peopl", "economi", "team", "doctor", "经济", "球队"],
            "word": ["people", "economy", "teams", "doctor", "经济", "球队"],
            "translation": [None, "经济", "球队", "医生", "economy", "team"],
        }
    ),
)
ECONOMY, SPORT, HEALTH = [1, 4, 0, 0, 0, 0], [1, 0, 4, 0, 0, 0], [1, 0, 0, 4, 0, 0]


def identities(topics, previous=None, sizes=None):
    english = sizes or [10] * len(topics)
    return Identities.of(Tally(np.array(topics, float), np.array([english, [0] * len(topics)])), VOCABULARY, previous)


def test_keywords_are_readable_and_distinctive_words_come_before_frequent_ones():
    tally = Tally(np.array([[5, 4, 0, 0, 3, 0], [5, 0, 4, 0, 0, 3]], float), np.full((2, 2), 10))
    first, second = keywords(tally, VOCABULARY)
    assert [keyword["word"] for keyword in first["en"]] == ["economy", "people"]
    assert second["zh"] == [{"word": "球队", "translation": "team"}]


def test_a_language_that_has_only_strays_in_a_cluster_gets_translated_keywords():
    tally = Tally(np.array([[1, 0, 0, 4, 0, 0.1], [1, 4, 0, 0, 3, 0]]), np.array([[40, 10], [1, 10]]))
    assert keywords(tally, VOCABULARY)[0]["zh"] == [{"word": "医生", "translation": "doctor"}]


def test_first_ids_go_by_size():
    assert identities([ECONOMY, SPORT, HEALTH], sizes=[5, 20, 10]).ids == [2, 0, 1]


def test_a_topic_keeps_its_id_and_a_retired_id_never_returns():
    first = identities([ECONOMY, SPORT])
    second = identities([HEALTH, ECONOMY], first)
    assert second.ids == [2, 0]
    assert identities([SPORT, ECONOMY], identities([ECONOMY], second)).ids == [3, 0]


def test_of_a_topic_that_splits_the_closer_part_keeps_the_id():
    assert identities([SPORT, ECONOMY], identities([[1, 4, 3, 0, 0, 0]])).ids == [1, 0]
