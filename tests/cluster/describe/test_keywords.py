import numpy as np
import pytest
from lexicons import entries, lexicon_of, vocabulary_of

from cltc_spark.bridge.bridge import Bridge
from cltc_spark.cluster.describe.keywords import keywords
from cltc_spark.cluster.parameters import SharedParameters
from cltc_spark.cluster.shared.sums import ClusterSums
from cltc_spark.text.settings import TextSettings

PARAMETERS = SharedParameters()
CHINESE = entries("zh", "en", "经济=economy 球队=team 医生=doctor")


def keywords_of(sums, *files, **words):
    lexicon, vocabulary = (
        lexicon_of(CHINESE, *files),
        vocabulary_of(en="people economy teams doctor", zh="经济 球队", **words),
    )
    return keywords(sums, Bridge.of(lexicon, vocabulary, TextSettings()), PARAMETERS)


def test_keywords_are_readable_and_distinctive_words_come_before_frequent_ones():
    sums = ClusterSums(np.array([[5, 4, 0, 0, 3, 0], [5, 0, 4, 0, 0, 3]], float), np.full((2, 2), 10))
    first, second = keywords_of(sums)
    assert [keyword["word"] for keyword in first["en"]] == ["economy", "people"]
    assert second["zh"] == [{"word": "球队", "translation": "team"}]


@pytest.mark.parametrize("sizes", [[[40, 10], [1, 10]], [[82, 600], [9, 600]]])
def test_a_language_that_has_only_outliers_in_a_cluster_gets_translated_keywords(sizes):
    sums = ClusterSums(np.array([[1, 0, 0, 4, 0, 0.1], [1, 4, 0, 0, 3, 0]]), np.array(sizes))
    assert keywords_of(sums)[0]["zh"] == [{"word": "医生", "translation": "doctor"}]


def test_every_language_without_documents_gets_the_main_languages_keywords_and_the_readers_gloss():
    sums = ClusterSums(np.array([[0, 0, 0, 0, 0, 1.0], [0, 1, 0, 0, 0, 0]]), np.array([[0, 0], [0, 9], [9, 0]]))
    assert keywords_of(sums, entries("de", "en", "Mannschaft=team"), de="")[0] == {
        "de": [{"word": "mannschaft", "translation": "team"}],
        "en": [{"word": "team", "translation": "球队"}],
        "zh": [{"word": "球队", "translation": "team"}],
    }


def test_the_translation_of_a_single_character_comes_last():
    lexicon = lexicon_of(entries("zh", "en", "页=page 球队=team 队伍=team"))
    bridge = Bridge.of(lexicon, vocabulary_of(en="", zh="页 球队 队伍"), TextSettings())
    [found] = keywords(ClusterSums(np.array([[5.0, 4, 3]]), np.array([[0], [10]])), bridge, PARAMETERS)
    assert found["en"] == [{"word": "team", "translation": "球队"}, {"word": "page", "translation": "页"}]


@pytest.mark.parametrize(
    ("documents", "english", "expected"),
    [(3, [4, 0, 0, 0], ["team"]), (3, [1, 0, 4, 0], ["teams", "people"]), (30, [4, 0, 0, 0], ["people"])],
)
def test_a_few_documents_give_their_own_keywords_only_if_they_have_the_subject(documents, english, expected):
    words = np.array([[*english, 0, 5], [0, 4, 0, 0, 3, 0]], float)
    first, _ = keywords_of(ClusterSums(words, np.array([[documents, 20], [documents + 4, 20]])))
    assert [keyword["word"] for keyword in first["en"]] == expected
