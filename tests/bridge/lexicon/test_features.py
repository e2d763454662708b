import numpy as np
import pyarrow as pa
import pytest

from cltc_spark.bridge.lexicon.entries import Entries
from cltc_spark.bridge.lexicon.features import word_features
from cltc_spark.bridge.lexicon.lexicon import Lexicon
from cltc_spark.bridge.lexicon.translation import Translation
from cltc_spark.text.frequencies import general_frequencies
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.tokens import hash_of
from cltc_spark.text.vocabulary import Vocabulary

TEXT = TextSettings(short_text_tokens=24)
LEXICON = Lexicon.build([Entries(("zh", "en"), ["医生", "股票", "市场"], ["doctor", "stock", "market"], [1] * 3)], TEXT)


def features_of(english, chinese):
    languages, terms = ["en"] * len(english) + ["zh"] * len(chinese), english + chinese
    keys, ones = np.array(list(map(hash_of, languages, terms)), np.uint64), [1] * len(terms)
    table = {"lang": languages, "word": terms, "term": terms, "key": keys, "documents": ones, "occurrences": ones}
    return word_features(LEXICON, Translation.between(LEXICON, Vocabulary(("en", "zh"), pa.table(table))), TEXT)


@pytest.mark.parametrize(
    ("english", "chinese", "product"),
    [
        ("doctor", "医生", 1 + 0.75**2),  # the translation, and both characters
        ("doctor", "医院", 0.75**2 / 2),  # one of two characters, although the lexicon lacks the word
        ("stock", "股票市场", 0.5 + 0.75**2 / 2**0.5),  # one of two parts, and two of four characters
        ("nasdaq", "nasdaq", 1),  # a name needs no entry
        ("doctor", "股票", 0),
    ],
)
def test_words_of_like_meaning_have_features_in_common(english, chinese, product):
    first, second = features_of([english], [chinese]).matrix.toarray()
    assert first @ second == pytest.approx(product)


def test_common_words_weigh_less_and_stop_words_are_no_part_of_general_text():
    features = features_of(["the", "market", "zeolit"], [])
    assert features.general_idf[0] < 0.4 < features.general_idf[1] < features.general_idf[2]
    assert features.incidence[0] == features.incidence[2] == 0 < features.incidence[1] < 1


def test_the_background_does_not_depend_on_the_corpus():
    few, more = (features_of(*words).background.toarray() for words in ((["doctor"], []), (["stock", "war"], ["市场"])))
    assert few @ few.T == pytest.approx(more @ more.T)


def test_a_language_without_a_list_has_no_common_words():
    assert general_frequencies("sw", TEXT).num_rows == 0
