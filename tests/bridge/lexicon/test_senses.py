import random

import numpy as np
import pytest
from lexicons import corpus_of, entries, lexicon_of

from cltc_spark.bridge.bridge import Bridge
from cltc_spark.bridge.lexicon.dictionaries.cedict import parse_cedict
from cltc_spark.bridge.lexicon.shortening import short_phrase
from cltc_spark.text.settings import TextSettings

CEDICT = parse_cedict(
    """\
央行 央行 [Yang1 hang2] /abbr. for various central banks, notably 人行[Ren2 hang2] and 中央銀行|中央银行[Zhong1 yang1]/
央行 央行 [yang1 hang2] /central bank/
日電 日电 [Ri4 dian4] /NEC/
股 股 [gu3] /thigh/share/
股份 股份 [gu3 fen4] /a share/
腿 腿 [tui3] /leg/thigh/
天氣 天气 [tian1 qi4] /weather/
李 李 [Li3] /surname Li/
李 李 [li3] /plum/
宏 宏 [hong2] /magnificent/macro/
"""
)


def glosses_of(*files, glossaries=(), **texts):
    vocabulary, rows = corpus_of(**texts)
    bridge = Bridge.of(lexicon_of(*files or [CEDICT], glossaries=glossaries), vocabulary, TextSettings())
    table = bridge.in_context(rows).translation.vocabulary.table
    return dict(zip(vocabulary.words, table["translation"].to_pylist(), strict=True))


@pytest.mark.parametrize(
    ("definition", "short"),
    [
        ("to arrive", "arrive"),
        ("a man", "man"),
        ("a few", "a few"),
        ("to wake sb up", "wake someone up"),
        ("Beijing, capital of the People's Republic of China", "Beijing"),
        ("Jilin province in northeast China", "Jilin"),
        ("Shanghai municipality, central east China", "Shanghai"),
        ("Mexico City", "Mexico City"),
        ("Chinese medicine", "Chinese medicine"),
        ("provincial military governor during the early years of the republic", "provincial military governor"),
        ("student whose name has been put forward for an entrance exam", ""),
        ("formal bow as part of the traditional ceremony of a wedding", ""),
        ("modal particle indicating a question", ""),
        ("capital of the region and", ""),
        ("··", ""),
    ],
)
def test_a_gloss_is_a_short_whole_phrase_or_nothing(definition, short):
    assert short_phrase(definition) == short


def test_a_plain_sense_comes_before_the_remains_of_a_cross_reference():
    assert glosses_of(en=[], zh=["央行"]) == {"央行": "central bank"}


@pytest.mark.parametrize(("neighbour", "sense"), [("股份", "share"), ("腿", "thigh")])
def test_the_neighbours_choose_the_sense_without_any_english(neighbour, sense):
    assert glosses_of(en=[], zh=[f"股 {neighbour}"] * 20 + ["天气"] * 80)["股"] == sense


@pytest.mark.parametrize("sense", ["macro", "magnificent"])
def test_the_english_documents_choose_the_sense(sense):
    assert glosses_of(en=[sense] * 100, zh=["宏"])["宏"] == sense


@pytest.mark.parametrize("documents", [2, 30])
@pytest.mark.parametrize(("mentions", "gloss"), [(1, None), (3, "NEC")])
def test_a_word_that_is_never_repeated_is_no_name(mentions, gloss, documents):
    assert glosses_of(en=[], zh=["日电 " * mentions + "天气 天气 天气"] * documents)["日电"] == gloss


@pytest.mark.parametrize(("others", "gloss"), [("李宏 李股 李腿", None), ("宏李 股李 李腿", "plum")])
def test_a_character_that_starts_names_is_a_surname(others, gloss):
    assert glosses_of(en=[], zh=[f"李 {others}"])["李"] == gloss


def test_a_glossary_wins_in_both_directions_and_is_shown_as_written():
    own = entries("zh", "en", "股=the_unit,_as_we_say 日电=dispatch 份额=share")
    found = glosses_of(glossaries=[own], en=["share"] * 50, zh=["股 股份 日电 天气 天气 天气"] * 50)
    assert [found[word] for word in ("股", "日电", "share")] == ["the unit, as we say", "dispatch", "份额"]


def test_of_the_words_with_one_stem_the_documents_own_is_glossed():
    german = entries("de", "en", "Arbeit=work Arbeiter=worker")
    assert glosses_of(german, de=["arbeiter"], en=[]) == {"arbeiter": "worker"}


def test_a_phrase_does_not_gloss_one_of_its_words():
    german = entries("de", "en", "kalter_Krieg=cold_war Krieg=war")
    assert glosses_of(german, de=["kalter krieg"], en=[]) == {"kalter": None, "krieg": "war"}


def test_scores_do_not_depend_on_the_order_of_the_documents():
    chance = random.Random(0)
    texts = [" ".join(chance.choices(["股", "股份", "腿", "天气", "宏", "share"], k=3)) for _ in range(300)]
    vocabulary, rows = corpus_of(en=[], zh=texts)
    bridge = Bridge.of(lexicon_of(CEDICT), vocabulary, TextSettings())
    forward, backward = (bridge.in_context(one).translation.senses.score for one in (rows, rows[::-1]))
    assert not np.allclose(forward, bridge.translation.senses.score)
    assert forward == pytest.approx(backward)


@pytest.mark.filterwarnings("error")
def test_a_corpus_without_any_headword_has_only_the_other_direction():
    assert glosses_of(en=["weather zeolite"], zh=[]) == {"weather": "天气", "zeolite": None}
