import itertools

import numpy as np
import pytest
from lexicons import corpus_of, entries, lexicon_of
from scipy import sparse

from cltc_spark.bridge.bridge import Bridge
from cltc_spark.bridge.lexicon.missing import Answers, topicality
from cltc_spark.text.settings import TextSettings

LEXICON = lexicon_of(entries("zh", "en", "球队=team 一=one 场=field"))


def missing(documents, english=()):
    """`documents` are Chinese ones, each a text, a label and a doubt."""
    texts, labels, doubts = zip(*[(text, 0, 0) for text in english], *documents, strict=True)
    vocabulary, rows = corpus_of(en=list(english), zh=texts[len(english) :])
    answers = Answers.of(rows, np.array(labels), np.array(doubts), {"en": 0, "zh": len(documents)})
    return [row["word"] for row in Bridge.of(LEXICON, vocabulary, TextSettings()).coverage(answers)["missing_words"]]


@pytest.mark.parametrize("seed", range(5))
def test_topicality_is_the_sum_over_pairs_of_documents(seed):
    chance = np.random.default_rng(seed)
    counts, labels = chance.poisson(0.4, (15, 12)), chance.integers(3, size=15)
    centred = np.eye(3)[labels] - np.eye(3)[labels].mean(axis=0)
    expected = [
        np.sqrt(max(0, sum(a @ b for a, b in itertools.permutations(centred[has], 2)))) / (has.sum() + 1)
        for has in counts.T > 0
    ]
    assert topicality(sparse.csr_array(counts.astype(np.float32)), labels) == pytest.approx(expected, abs=1e-6)


def test_a_topical_word_of_unsure_documents_leads_a_sure_one_and_a_widespread_one():
    documents = [("很多 热火", 0, 0.01), ("很多 内线", 1, 0.4), ("很多 球队", 2, 0.4)] * 10
    assert missing(documents) == ["内线", "热火", "很多"]


@pytest.mark.parametrize("filler", ["一场", "但是", "nba"])
def test_filler_and_words_that_are_linked_already_come_later(filler):
    documents = [(filler, 0, 0.4)] * 12 + [("内线", 1, 0.4)] * 8
    assert missing(documents, english=["nba"])[:2] == ["内线", filler]


def test_the_inputs_words_come_before_those_of_the_labelled_documents():
    documents = [("内线", 0, 0.2), ("球队", 1, 0.2)] * 3
    assert missing(documents, english=["flanker"] * 50) == ["内线", "flanker"]


def test_a_sampled_document_stands_for_its_share_of_the_input():
    _, rows = corpus_of(en=["team"], zh=["球队", "内线"])
    assert Answers.of(rows, np.zeros(3), np.full(3, 0.5), {"en": 1, "zh": 100}).doubt.tolist() == [0.5, 25, 25]
