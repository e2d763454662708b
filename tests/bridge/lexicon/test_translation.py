from dataclasses import replace

import pyarrow as pa
import pytest

from cltc_spark.bridge.bridge import Bridge
from cltc_spark.bridge.lexicon.entries import Entries
from cltc_spark.bridge.lexicon.files import bundled
from cltc_spark.bridge.lexicon.lexicon import Lexicon
from cltc_spark.bridge.lexicon.translation import Translation
from cltc_spark.errors import UserError
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.tokens import hash_of
from cltc_spark.text.vocabulary import Vocabulary


def entries(*triples):
    words, glosses, weights = map(list, zip(*triples, strict=True))
    return Entries(("zh", "en"), words, glosses, weights)


def translation(files, english, chinese):
    terms = [("en", term) for term in english.split()] + [("zh", term) for term in chinese.split()]
    table = pa.table(
        {
            "lang": [language for language, _ in terms],
            "term": [term for _, term in terms],
            "word": [term for _, term in terms],
            "key": pa.array([hash_of(*term) for term in terms], pa.uint64()),
            "documents": [1] * len(terms),
            "occurrences": [1] * len(terms),
        }
    )
    return Translation.between(Lexicon.build(files, TextSettings()), Vocabulary(("en", "zh"), table))


def links(found, matrix):
    terms = found.vocabulary.terms
    return {
        (terms[row], terms[column]): round(float(value), 3) for (row, column), value in matrix.todok().items() if value
    }


LEXICON = entries(("銀行", "bank", 3), ("銀行", "the lenders", 1), ("股票", "company stock", 1), ("市场", "market", 1))


def test_weights_by_hand():
    found = translation([LEXICON], "bank lender stock market nba", "银行 股票 股票市场 nba 网红")
    assert links(found, found.weights) == {
        ("银行", "bank"): 0.75,
        ("银行", "lender"): 0.25,
        ("股票", "stock"): 0.5,
        ("股票市场", "stock"): 0.25,
        ("股票市场", "market"): 0.5,
        ("nba", "nba"): 1,
    }
    assert links(found, found.pairs) == {("银行", "bank"): 1, ("银行", "lender"): 1, ("股票", "stock"): 1}
    assert found.coverage() == {"en": 0.8, "zh": 0.4}
    assert [word["word"] for word in found.missing_words()] == ["nba", "股票市场", "nba", "网红"]


def test_a_glossary_adds_to_the_lexicon_and_is_shown_first():
    found = translation([replace(entries(("银行", "branch", 1)), is_glossary=True), LEXICON], "bank branch", "银行")
    assert links(found, found.weights) == {("银行", "branch"): 1, ("银行", "bank"): 0.75}
    assert found.vocabulary.table["translation"].to_pylist() == ["银行", "银行", "branch"]


def test_a_lexicon_that_matches_nothing_is_refused_although_names_match():
    with pytest.raises(UserError, match="no entry of the lexicon"):
        Bridge(None, TextSettings(), translation([LEXICON], "footbal nba", "足球 nba")).require_matches()


def test_the_bundled_lexicon_translates_both_ways():
    found = translation([bundled()], "bank comput", "银行 电脑")
    assert found.vocabulary.table["translation"].to_pylist() == ["银行", "电脑", "bank", "computer"]
