"""`cltc classify --classes`."""

import json

import pytest
from corpora import SAMPLE, TOPICS, column, documents, record_of, write_lines, write_table

TRUTH = {record["id"]: record["label"] for record in documents("zh")}


@pytest.fixture
def classes(tmp_path):
    return lambda *lines: write_table(tmp_path / "classes.csv", [["label", "keywords"], *lines])


def keywords(language, *labels):
    return [[label, "; ".join(TOPICS[language][label].split()[:8])] for label in labels or TOPICS[language]]


def phrases(call):
    """Each row as its class, its language and its words."""
    (training, *_), (rows, _) = call
    words, languages = training.vocabulary.words, training.vocabulary.languages
    return [
        (training.classes[rows.label[at]], languages[rows.language[at]], {words[n] for n in rows.counts[[at]].indices})
        for at in range(len(rows))
    ]


def test_keywords_in_either_language_stand_in_for_labelled_documents(classify, classes, out):
    lines = [*keywords("en", "business", "health"), *keywords("zh", "sports"), ["health", "zorbing; the"]]
    said = classify(labelled=None, classes=classes(*lines)).out
    assert column(out / "predictions", "label") == TRUTH
    assert "nothing in the documents matches 2 keywords: zorbing (health), the (health)" in said
    assert record_of(out)["unmatched_keywords"] == [{"label": "health", "keyword": word} for word in ("zorbing", "the")]


def test_classes_add_to_labelled_documents(classify, classes, tmp_path, out):
    labelled = write_lines(tmp_path / "two.jsonl", documents("en", topics=["business", "health"]))
    classify(labelled=labelled, classes=classes(["Health"], *keywords("en", "sports")))
    assert column(out / "predictions", "label") == {
        key: name.replace("health", "Health") for key, name in TRUTH.items()
    }


def test_names_need_no_words_where_there_are_labelled_documents(classify, classes, tmp_path, out):
    codes = {"business": "1", "health": "2", "sports": "3"}
    coded = write_lines(tmp_path / "coded.jsonl", [row | {"label": codes[row["label"]]} for row in documents("en")])
    classify(labelled=coded, classes=classes([1], [2]))
    assert column(out / "predictions", "label") == {key: codes[name] for key, name in TRUTH.items()}


def test_each_phrase_is_a_row_whose_terms_are_in_the_vocabulary(classify, classes, returned, tmp_path, out):
    records = [*documents("zh"), {"id": "x", "text": "医生在社区医院工作"}]
    crawl, calls = write_lines(tmp_path / "crawl.jsonl", records, without=["label"]), returned("keyword_rows")
    file = classes(["stock_market", "Bank/Loans"], ["医疗", "社区医院; 病毒疫苗"], ["sports", "足球"])
    classify(labelled=None, classes=file, input=crawl, vocabulary_size=30)
    assert phrases(calls[0]) == [
        ("sports", "en", {"sports"}),
        ("sports", "zh", {"足球"}),
        ("stock_market", "en", {"stock", "market"}),
        ("stock_market", "en", {"bank", "loan"}),
        ("医疗", "zh", {"医疗"}),
        ("医疗", "zh", {"社区医院"}),  # in one document, so beyond the vocabulary's size
        ("医疗", "zh", {"病毒", "疫苗"}),  # no document has it whole
    ]
    assert record_of(out)["unmatched_keywords"] == []
    assert "社区医院" in json.loads((out / "model/model.json").read_text(encoding="utf-8"))["text"]["terms"]


def test_in_one_script_a_phrase_is_in_the_language_that_it_matches(classify, classes, returned, tmp_path):
    lexicon = write_table(tmp_path / "de.csv", [["bank", "Bank"], ["loan", "Kredit"], ["doctor", "Arzt"]])
    records = [{"text": text, "lang": "de"} for text in ("Bank Kredit", "Arzt Klinik", "Kredit Zins", "Arzt Praxis")]
    crawl, calls = write_lines(tmp_path / "de.jsonl", records), returned("keyword_rows")
    file = classes(["doctor", "Klinik"], ["loan", "bank"])
    classify(labelled=None, classes=file, input=crawl, lexicon=lexicon, languages="en,de")
    assert [language for _, language, _ in phrases(calls[0])] == ["en", "de", "en", "en"]


def test_mistakes(classify, classes, out):
    file = classes(*keywords("en"), ["astronomy", "zorbing"])
    assert "matches the name or a keyword of 'astronomy'" in classify(classes=file, status=2).err
    assert "--classes needs the default method" in classify(classes=file, method="r-d1", status=2).err
    assert "give --labelled, --classes or both" in classify(labelled=None, status=2).err
    assert "at least two classes" in classify(labelled=None, classes=classes(["bank"]), status=2).err
    assert not out.exists()


def test_a_small_batch_of_sentences_does_not_all_get_the_other_label(cltc, out):
    files = ["--classes", SAMPLE / "classes.csv", "--input", SAMPLE / "briefs.csv"]
    cltc("classify", *files, "--other-label", "weather", "--gold", SAMPLE / "briefs-gold.csv", "--output", out)
    record = record_of(out)
    assert record["evaluation"]["micro_f1"] > 0.5  # a fifth of them are about the weather
    assert record["expected_accuracy"] < 0.85
