"""Jobs with `--encoder`. Spanish and German have no lexicon here."""

import shutil
import sys

import pytest
from corpora import WORDS, column, labels_of, record_of, rows, texts, write_lines
from encoders import REAL, static_model

from cltc_spark import CrossLanguageClassifier
from cltc_spark.bridge.encoder.model import Encoder

SWAHILI = {"id": "sw", "text": "Daktari aliwahudumia wagonjwa wengi hospitalini jana usiku", "lang": "sw"}
SENTENCES = {
    "business": [
        "La banque centrale a relevé ses taux d'intérêt pour freiner la hausse des prix.",
        "その会社の株価は、利益の増加を受けて大きく上がった。",
        "은행은 기업 대출 금리를 올리기로 했다.",
        "นักลงทุนขายหุ้นหลังบริษัทรายงานกำไรลดลง",
        "Инвесторы продают акции из-за слабой экономики.",
    ],
    "health": [
        "Le médecin a prescrit un nouveau traitement au patient de l'hôpital.",
        "医師は病院で患者にワクチンを接種した。",
        "의사는 병원에서 환자에게 수술을 권했다.",
        "แพทย์รักษาผู้ป่วยติดเชื้อไวรัสที่โรงพยาบาล",
        "Врач назначил пациенту лекарство от вируса.",
    ],
    "sports": [
        "L'équipe de football a gagné le match devant ses supporters.",
        "サッカーの選手たちは決勝の試合に勝った。",
        "축구 대표팀이 결승 경기에서 우승했다.",
        "ทีมฟุตบอลชนะการแข่งขันนัดชิงชนะเลิศ",
        "Футбольная команда выиграла матч на своём стадионе.",
    ],
}


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return static_model(tmp_path_factory.mktemp("static"))


def written(path, records):
    return write_lines(path, records, without=["label"])


def test_the_real_model_covers_five_languages_of_three_documents_each(classify, cltc, tmp_path, out, monkeypatch):
    asked = [
        {"id": f"{label}-{number}", "text": text, "label": label}
        for label, sentences in SENTENCES.items()
        for number, text in enumerate(sentences)
    ]
    crawl = written(tmp_path / "in.jsonl", [*asked, SWAHILI])
    classify(input=crawl, encoder=REAL)
    assert column(out / "predictions", "label") == labels_of(asked)
    assert column(out / "rejects", "reason") == {"sw": "language not covered: sw"}
    assert record_of(out)["encoder"]["languages"] == ["en", "fr", "ja", "ko", "ru", "th"]
    glosses = {word["word"]: word["translation"] for row in rows(out / "predictions") for word in row["evidence"]}
    assert [glosses[word] for word in ("病院", "banque")] == ["hospital", "bank"]

    monkeypatch.setattr(Encoder, "load", None)
    cltc("predict", "--model", out / "model", "--input", crawl, "--output", tmp_path / "again")
    for name in ("label", "confidence"):
        assert column(tmp_path / "again" / "predictions", name) == column(out / "predictions", name)


def test_a_later_run_encodes_only_what_is_new(classify, encoder, tmp_path, out):
    records = texts("es", 4)
    crawl = written(tmp_path / "in.jsonl", records)
    classify(input=crawl, encoder=encoder)
    first, confidence = record_of(out)["encoder"], column(out / "predictions", "confidence")
    assert first["newly_encoded"] > first["documents"] == 30 + 12
    classify(input=crawl, encoder=encoder)
    assert record_of(out)["encoder"] == first | {"newly_encoded": 0}
    assert column(out / "predictions", "confidence") == confidence

    written(crawl, [*records, {"id": "new", "text": "banco mercado zorzalito", "lang": "es"}])
    classify(input=crawl, encoder=encoder)
    assert record_of(out)["encoder"]["newly_encoded"] == 2  # the document, and its one new word


def test_vectors_of_another_model_or_of_a_damaged_file_are_not_used(classify, encoder, tmp_path, out):
    records, model = texts("es", 4), shutil.copytree(encoder, tmp_path / "model")
    crawl = written(tmp_path / "in.jsonl", records)
    classify(input=crawl, encoder=model)
    everything = record_of(out)["encoder"]["newly_encoded"]
    classify(input=crawl, encoder=static_model(model, seed=1))
    assert record_of(out)["encoder"]["newly_encoded"] == everything
    [stored] = (out / "vectors").iterdir()
    stored.write_bytes(stored.read_bytes()[:100])
    classify(input=crawl, encoder=model)
    assert record_of(out)["encoder"]["newly_encoded"] == everything
    assert column(out / "predictions", "label") == labels_of(records)


def test_labels_in_a_language_without_a_lexicon_reach_one_that_only_the_lexicon_knows(classify, encoder, tmp_path, out):
    asked = texts("zh", 5) + texts("de", 2)
    labelled = write_lines(tmp_path / "es.jsonl", texts("es", 8))
    classify(labelled=labelled, input=written(tmp_path / "in.jsonl", asked), encoder=encoder)
    assert column(out / "predictions", "label") == labels_of(asked)
    assert record_of(out)["encoder"]["unknown_languages"] == ["zh"]
    glosses = {row["word"]: row["translation"] for row in rows(out / "model" / "words.parquet")}
    assert [glosses[word] for word in ("trainer", "stadion", "spieler")] == ["entrenador", "estadio", "jugador"]


def test_class_names_alone_teach(classify, encoder, tmp_path, out):
    classes, asked = tmp_path / "classes.csv", texts("es", 5) + texts("de", 5)
    classes.write_text("label\nbusiness\nhealth\nsports\n")
    classify(labelled=None, classes=classes, input=written(tmp_path / "in.jsonl", asked), encoder=encoder)
    assert column(out / "predictions", "label") == labels_of(asked)


def test_a_named_class_may_be_absent_from_the_input(classify, encoder, tmp_path, out):
    classes, asked = tmp_path / "classes.csv", [row for row in texts("es", 3) if row["label"] != "sports"]
    classes.write_text("label\nbusiness\nhealth\nsports\n")
    classify(labelled=None, classes=classes, input=written(tmp_path / "in.jsonl", asked), encoder=encoder)
    assert column(out / "predictions", "label") == labels_of(asked)


def test_the_number_of_clusters_is_chosen_and_no_stop_word_names_one(cltc, encoder, lexicon, tmp_path, out):
    records = texts("es", 6) + texts("de", 6)
    for record in records:
        record["text"] += " para para para" * (record["label"] == "health" and record["lang"] == "es")
    crawl = written(tmp_path / "in.jsonl", records)
    cltc("cluster", "--input", crawl, "--output", out, "--lexicon", lexicon, "--encoder", encoder)
    assert record_of(out)["cluster_count"]["chosen"] == 3
    assert "para" not in {word for topic in rows(out / "clusters") for word in topic["keywords_es"]}


def test_clusters_join_the_languages_and_predict_repeats_them(cltc, encoder, lexicon, tmp_path, out):
    records = texts("es", 8) + texts("de", 6) + texts("zh", 6) + texts("en", 1)
    crawl = written(tmp_path / "in.jsonl", records)
    cltc("cluster", "--input", crawl, "--output", out, "--clusters", 3, "--lexicon", lexicon, "--encoder", encoder)
    clusters = column(out / "assignments", "cluster")
    topic_of = {clusters[key]: label for key, label in labels_of(records).items()}
    assert {key: topic_of[cluster] for key, cluster in clusters.items()} == labels_of(records)
    cltc("predict", "--model", out / "model", "--input", crawl, "--output", tmp_path / "again")
    assert column(tmp_path / "again" / "assignments", "cluster") == clusters


def test_an_encoder_that_knows_one_side_does_not_excuse_a_lexicon_that_links_nothing(classify, encoder, tmp_path):
    lexicon = tmp_path / "animals.txt"
    lexicon.write_text("zebra\t斑马\nlion\t狮子\n", encoding="utf-8")
    assert "no entry of the lexicon has both its words" in classify(encoder=encoder, lexicon=lexicon, status=2).err


def test_clusters_without_english_documents_are_named_in_english_too(cltc, encoder, lexicon, tmp_path, out):
    crawl = written(tmp_path / "in.jsonl", texts("es", 6))
    cltc("cluster", "--input", crawl, "--output", out, "--clusters", 3, "--lexicon", lexicon, "--encoder", encoder)
    english = dict(zip(*(" ".join(WORDS[code].values()).split() for code in ("es", "en")), strict=True))
    clusters = rows(out / "clusters")
    assert len(clusters) == 3
    for cluster in clusters:
        glosses, words = cluster["keywords_en"], cluster["keywords_es"]
        assert len(glosses) >= 3 and set(glosses[:3]) <= set(map(english.get, words))
        assert cluster["name"] == f"{', '.join(glosses[:3])} / {', '.join(words[:3])}"


def test_an_encoder_that_knows_no_language_of_the_job_is_said_to(cltc, encoder, lexicon, chinese, out):
    said = cltc("cluster", "--input", chinese, "--output", out, "--lexicon", lexicon, "--encoder", encoder).out
    for text in (said, (out / "report.html").read_text(encoding="utf-8")):
        assert "knows none of the documents' languages" in text


def test_a_stage_takes_an_encoder(spark, encoder, lexicon):
    asked = texts("es", 3)
    data = [(row["text"], "en", row["label"], None) for row in texts("en", 5)]
    data += [(row["text"], "es", None, row["label"]) for row in asked]
    frame = spark.createDataFrame(data, "text string, lang string, label string, right string")
    model = CrossLanguageClassifier(encoder=encoder, lexicon=lexicon).fit(frame)
    answers = model.transform(frame.where("right is not null")).collect()
    assert [row["prediction"] for row in answers] == [row["right"] for row in answers]
    assert len(answers) == len(asked)


def test_a_missing_extra_stops_the_job_before_any_work(classify, out, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    said = classify(encoder=REAL, status=2).err
    assert said.count("\n") == 1 and 'pip install ".[encoder]"' in said
    assert not out.exists()


def test_the_papers_methods_take_no_encoder(classify):
    assert "--encoder needs the default method" in classify(encoder=REAL, method="r-d1", status=2).err
