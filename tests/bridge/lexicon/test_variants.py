"""Other forms of the lexicon's words, and words of one language in the other's documents."""

import pyarrow as pa
import pytest
from corpora import column, documents, write_lines

from cltc_spark.bridge.lexicon.entries import Entries
from cltc_spark.bridge.lexicon.features import word_features
from cltc_spark.bridge.lexicon.lexicon import Lexicon
from cltc_spark.bridge.lexicon.translation import Translation
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.vocabulary import Vocabulary
from cltc_spark.text.words import Analyzer

TEXT = TextSettings()
PAIRS = {
    "颜色": "color",
    "上升": "to rise",
    "孩子": "child",
    "中心": "center",
    "轮胎": "tire",
    "脱碳": "decarbonize",
    "港口": "harbour",
    "老鼠": "mouse",
    "軟體": "software",
    "網路": "network",
}


def translation(texts, pairs=PAIRS, languages=("zh", "en"), text=TEXT):
    """`texts` has one for each language."""
    words = Analyzer(text).count([texts[code] for code in text.languages], text.languages).words.drop_columns("form")
    ones = pa.repeat(1, len(words))
    vocabulary = Vocabulary(text.languages, words.append_column("documents", ones).append_column("occurrences", ones))
    lexicon = Lexicon.build([Entries(languages, list(pairs), list(pairs.values()), [1] * len(pairs))], text)
    return lexicon, Translation.between(lexicon, vocabulary)


@pytest.mark.parametrize(
    ("english", "chinese"),
    [
        ("colours", "颜色"),
        ("risen", "上升"),
        ("rose", "上升"),
        ("children", "孩子"),
        ("centre", "中心"),
        ("tyres", "轮胎"),
        ("decarbonised", "脱碳"),
        ("harbor", "港口"),
        ("mice", "老鼠"),
        ("software", "軟體"),  # which becomes 软件
    ],
)
def test_another_form_reaches_the_lexicon(english, chinese):
    lexicon, found = translation({"en": english, "zh": chinese})
    assert found.weights[1, 0] == pytest.approx(1)
    assert found.missing_words() == []
    assert None not in found.vocabulary.table["translation"].to_pylist()
    first, second = word_features(lexicon, found, TEXT).matrix.toarray()
    assert first @ second == pytest.approx(1 + 0.75**2, abs=0.1)  # as for the lexicon's own form


def test_a_form_of_a_stop_word_is_not_missing():
    assert [row["word"] for row in translation({"en": "knew zeolite", "zh": "颜色"})[1].missing_words()] == ["zeolite"]


def test_a_form_that_is_a_word_of_its_own_keeps_its_meaning():
    _, found = translation({"en": "wound", "zh": "伤口，风"}, {"伤口": "wound", "风": "wind"})
    assert found.weights[1, 0] == 1 > 0.25 > found.weights[2, 0]


def test_the_papers_get_the_lexicon_as_it_is():
    assert translation({"en": "colour", "zh": "颜色"})[1].pairs.nnz == 0
    assert translation({"en": "colour", "zh": "颜色"}, text=TextSettings(repairs=False))[1].weights.nnz == 0


def test_english_headwords_have_variants_too():
    pairs, text = {"color": "Farbe", "child": "Kind"}, TextSettings(languages=("de", "en"))
    _, found = translation({"de": "Farbe Kind", "en": "colour children"}, pairs, ("en", "de"), text)
    assert found.weights.toarray()[2:, :2].tolist() == [[1, 0], [0, 1]]


def test_a_word_in_the_other_languages_document_is_listed_and_translated():
    _, found = translation({"en": "颜色", "zh": "harbour"})
    assert found.missing_words() == []
    assert found.vocabulary.table["translation"][0].as_py() == "color"


NEUTRAL = {
    "en": "People in the city read the report in the morning, and they will hear more of the news next week. " * 5,
    "zh": "城市里的人民早晨看了这份报告，下个星期还会听到更多的新闻。" * 5,
}


@pytest.mark.parametrize("labelled", ["en", "zh"])
@pytest.mark.parametrize(("main", "part"), [("en", "zh"), ("zh", "en")])
def test_the_other_languages_part_decides_a_documents_class(cltc, tmp_path, labelled, main, part):
    mixed = [record | {"text": f"{NEUTRAL[main]}\n{record['text']}"} for record in documents(part, each=4, seed=1)]
    crawl = write_lines(tmp_path / "crawl.jsonl", mixed + documents(main, seed=2), without=["label"])
    examples = write_lines(tmp_path / "examples.jsonl", documents(labelled))
    cltc("classify", "--labelled", examples, "--input", crawl, "--output", tmp_path / "out")
    labels, languages = (column(tmp_path / "out/predictions", name) for name in ("label", "lang"))
    assert [(languages[record["id"]], labels[record["id"]]) for record in mixed] == [
        (main, record["label"]) for record in mixed
    ]


@pytest.mark.parametrize(("main", "part"), [("en", "zh"), ("zh", "en")])
def test_a_model_of_unmixed_documents_reads_the_other_languages_part(cltc, tmp_path, main, part):
    examples = write_lines(tmp_path / "examples.jsonl", documents("en"))
    crawl = write_lines(tmp_path / "crawl.jsonl", documents("zh"), without=["label"])
    cltc("classify", "--labelled", examples, "--input", crawl, "--output", tmp_path / "out")
    mixed = [record | {"text": f"{NEUTRAL[main]}\n{record['text']}"} for record in documents(part, each=4, seed=1)]
    later = write_lines(tmp_path / "later.jsonl", mixed, without=["label"])
    cltc("predict", "--model", tmp_path / "out/model", "--input", later, "--output", tmp_path / "new")
    assert column(tmp_path / "new/predictions", "label") == {record["id"]: record["label"] for record in mixed}
