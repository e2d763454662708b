from collections import Counter

import numpy as np
import pytest
from corpora import SAMPLE
from hypothesis import given
from hypothesis import strategies as st
from nltk.stem import SnowballStemmer

from cltc_spark.text.normalise import clean
from cltc_spark.text.pages import extract
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.words import Analyzer

DEFAULT = Analyzer(TextSettings())


def terms(text, language, analyzer=DEFAULT):
    return analyzer.count([clean(text)], [language], list_terms=True).terms[0].as_py()


def sample_texts(folder):
    return [extract(path.read_text(encoding="utf-8")).text for path in sorted((SAMPLE / folder).rglob("*.html"))]


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("The computers weren't RUNNING, in 2024.", "en", ["comput", "run"]),
        ("Ｂａｎｋｓ &amp; the bank’s mar\0kets", "en", ["bank", "bank", "market"]),
        ("電腦和銀行", "zh", ["电脑", "银行"]),
        ("苹果发布了ｉＰｈｏｎｅ和AirPods", "zh", ["苹果", "发布", "iphon", "airpod"]),
        ("股\0票&nbsp;经济", "zh", ["股票", "经济"]),
        ("Die Häuser und das Haus", "de", ["haus", "haus"]),
        ("Ang bundok, ang dagat.", "ceb", ["ang", "bundok", "ang", "dagat"]),
        ("x" * 41 + " 12345 !!!", "en", []),
    ],
)
def test_words(text, language, expected):
    assert terms(text, language) == expected


def test_the_papers_stemmer_is_porter():
    assert terms("generously", "en", Analyzer(TextSettings(stemmer="porter"))) == ["gener"]
    assert terms("generously", "en") == ["generous"]


def test_default_stems_are_those_of_nltks_snowball():
    words = DEFAULT.count([" ".join(sample_texts("english"))], ["en"]).words.to_pylist()
    stem = SnowballStemmer("english").stem
    assert sum(word["term"] == stem(word["word"]) for word in words) > 0.99 * len(words) > 500


def test_the_two_segmenters_agree():
    jieba = Analyzer(TextSettings(segmenter="jieba"))
    texts = sample_texts("chinese")
    assert len(texts) >= 40
    assert [terms(text, "zh", jieba) for text in texts] == [terms(text, "zh") for text in texts]


@pytest.mark.parametrize("segmenter", ["rjieba", "jieba"])
def test_glossary_terms_stay_whole_only_for_their_own_analyzer(segmenter):
    text = "实验室购买量子退火机"
    assert "量子退火机" in terms(text, "zh", Analyzer(TextSettings(segmenter=segmenter, terms=("量子退火机",))))
    assert "量子退火机" not in terms(text, "zh")


PIECES = st.sampled_from(
    ["banks", "Bank,", "股票", "市場", " ", "\n", "\u3000", "the", "e-mail", "3.5%", "é", "😀", "'"]
)


@given(st.lists(st.tuples(st.lists(PIECES).map("".join), st.sampled_from(["en", "zh", "de"])), max_size=6))
def test_counting_a_batch_equals_counting_each_text(batch):
    bags = DEFAULT.count([text for text, _ in batch], [language for _, language in batch], list_terms=True)
    for row, listed, (text, language) in zip(bags.counts.toarray(), bags.terms.to_pylist(), batch, strict=True):
        assert listed == terms(text, language, Analyzer(TextSettings()))
        assert Counter(np.repeat(bags.words["term"].to_pylist(), row).tolist()) == Counter(listed)


@pytest.mark.parametrize("segmenter", ["rjieba", "jieba"])
def test_a_phrase_of_the_dictionary_also_counts_as_its_two_words(segmenter):
    def terms(**settings):
        bags = Analyzer(TextSettings(segmenter=segmenter, **settings)).count(
            ["银行贷款，中央银行"], ["zh"], list_terms=True
        )
        return bags.terms.to_pylist()[0]

    assert terms() == ["银行贷款", "银行", "贷款", "中央银行"]
    assert terms(terms=("银行贷款",)) == terms(repairs=False) == ["银行贷款", "中央银行"]
