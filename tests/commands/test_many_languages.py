"""Jobs in four languages, of which Spanish reaches English only through German."""

import pytest
from corpora import WORDS, column, labels_of, record_of, rows, texts, write_lines

from cltc_spark import CrossLanguageClassifier


@pytest.fixture
def lexicons(tmp_path, lexicon):
    def written(*pair):
        words = (" ".join(WORDS[language].values()).split() for language in pair)
        path = tmp_path / f"{'-'.join(pair)}.csv"
        path.write_text("".join(f"{a},{b}\n" for a, b in [pair, *zip(*words, strict=True)]), encoding="utf-8")
        return path

    return [written("es", "de"), lexicon, written("en", "de")]


def test_labels_in_one_language_serve_all_even_one_that_training_lacks(classify, cltc, lexicons, tmp_path, out):
    asked, later = texts("zh", 5) + texts("de", 1), texts("en", 2)
    labelled, crawl = write_lines(tmp_path / "es.jsonl", texts("es", 8)), write_lines(tmp_path / "in.jsonl", asked)
    classify(labelled=labelled, input=crawl, lexicon=lexicons)
    assert column(out / "predictions", "label") == labels_of(asked)
    evidence = [word for row in rows(out / "predictions") for word in row["evidence"]]
    assert {word["translation"] for word in evidence if word["word"] in ("医生", "arzt")} == {"médico"}
    english = write_lines(tmp_path / "later.jsonl", later)
    cltc("predict", "--model", out / "model", "--input", english, "--output", tmp_path / "later")
    assert column(tmp_path / "later" / "predictions", "label") == labels_of(later)


def test_clusters_join_the_languages_and_place_a_handful_of_documents(cltc, lexicons, tmp_path, out):
    records = texts("zh", 8) + texts("es", 6) + texts("de", 1)
    crawl = write_lines(tmp_path / "in.jsonl", records)
    cltc("cluster", "--input", crawl, "--output", out, "--clusters", 3, "--lexicon", *lexicons)
    clusters = column(out / "assignments", "cluster")
    topic_of = {clusters[key]: label for key, label in labels_of(records).items()}
    assert {key: topic_of[cluster] for key, cluster in clusters.items()} == labels_of(records)
    for topic in record_of(out)["topics"]:
        english, chinese = (part.split(", ") for part in topic["name"].split(" / "))
        assert (english, chinese) == (topic["keywords_en"][:3], topic["keywords_zh"][:3])
        assert english[0] in WORDS["en"][topic_of[topic["cluster"]]].split()

    later = texts("en", 2)
    english = write_lines(tmp_path / "later.jsonl", later)
    cltc("predict", "--model", out / "model", "--input", english, "--output", tmp_path / "later")
    placed = column(tmp_path / "later" / "assignments", "cluster")
    assert {key: topic_of[cluster] for key, cluster in placed.items()} == labels_of(later)


def test_the_papers_experiments_and_classifiers_refuse_more_than_two_languages(classify, cltc, lexicons, english, out):
    message = "is defined for two languages, but the lexicons cover de, en, es and zh"
    assert f"--method r-em1 {message}" in classify(lexicon=lexicons, method="r-em1", status=2).err
    assert message in cltc("experiment", "--labelled", english, "--output", out, "--lexicon", *lexicons, status=2).err
    assert not out.exists()


def test_a_stage_takes_one_lexicon_or_several(spark, tmp_path):
    CrossLanguageClassifier(lexicon=["default", "a.txt"]).save(str(tmp_path / "stage"))
    stage = CrossLanguageClassifier.load(str(tmp_path / "stage"))
    assert stage._options().lexicon == ("default", "a.txt")
    stage.set(stage.lexicon, "a.txt")  # as Spark loads a stage that an earlier release saved
    assert stage._options().lexicon == ("a.txt",)
