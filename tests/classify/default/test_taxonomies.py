"""The default method on inputs that are not a few even classes, through `cltc classify`."""

import numpy as np
import pytest
from corpora import record_of, rows, write_lines
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from taxonomy import Taxonomy


def even(topics, size):
    return dict.fromkeys(range(topics), size)


def judged(out, documents, column="label"):
    """Whether each result is right, and its confidence."""
    right, found = {document["id"]: document["label"] for document in documents}, rows(out / "predictions")
    found = [row for row in found if row["id"] in right]
    return np.array([row[column] == right[row["id"]] for row in found]), np.array([row["confidence"] for row in found])


def test_classes_that_the_input_lacks_are_not_filled(cltc, tmp_path):
    world = Taxonomy(tmp_path, 24)
    documents = world.documents("de", {0: 250, 1: 150, 2: 100}, on_topic=0.25)
    out = world.classify(cltc, world.documents("en", even(24, 15)), documents)
    assert judged(out, documents)[0].mean() > 0.93
    assert len(record_of(out)["absent_classes"]) >= 18
    assert not {"c0", "c1", "c2"} & set(record_of(out)["absent_classes"])


def test_a_threshold_on_confidence_holds_with_sixty_classes(cltc, tmp_path):
    world = Taxonomy(tmp_path, 60)
    documents = world.documents("de", even(60, 20), length=8, on_topic=0.3)
    out = world.classify(cltc, world.documents("en", even(60, 20), length=10), documents)
    right, confidence = judged(out, documents)
    assert right.mean() < 0.7 and (confidence >= 0.8).sum() > 50
    assert right[confidence >= 0.8].mean() > 0.8
    assert record_of(out)["expected_accuracy"] == pytest.approx(confidence.mean(), abs=1e-3)


def test_an_input_that_fits_no_class_gets_the_other_label(cltc, tmp_path):
    world = Taxonomy(tmp_path, 40)
    documents = world.documents("de", {38: 150, 39: 150})
    out = world.classify(cltc, world.documents("en", even(3, 60)), documents, "--other-label", "other")
    assert record_of(out)["answers"].get("other", 0) > 0.9 * len(documents)


def test_an_input_of_one_class_does_not_get_the_other_label(cltc, tmp_path):
    world = Taxonomy(tmp_path, 40)
    documents = world.documents("de", {0: 300})
    out = world.classify(cltc, world.documents("en", even(3, 60)), documents, "--other-label", "other")
    assert judged(out, documents)[0].mean() > 0.95


def test_many_labels_on_short_texts_do_as_well_as_a_linear_svm(cltc, tmp_path):
    world = Taxonomy(tmp_path, 30)
    sizes = {topic: 10 + 300 // (topic + 1) for topic in range(30)}
    labelled, documents = (
        world.documents("en", some, length=5) for some in ({t: 3 * n for t, n in sizes.items()}, sizes)
    )
    out = world.classify(cltc, labelled, documents)
    texts, labels = ([[one[name] for one in some] for some in (labelled, documents)] for name in ("text", "label"))
    oracle = make_pipeline(TfidfVectorizer(), LinearSVC()).fit(texts[0], labels[0]).score(texts[1], labels[1])
    final, first = (judged(out, documents, column)[0].mean() for column in ("label", "first_label"))
    assert final > max(oracle, first) - 0.01


def test_right_labels_in_a_few_classes_do_no_harm(cltc, tmp_path):
    world = Taxonomy(tmp_path, 9)
    labelled = world.documents("en", even(9, 1), length=4, on_topic=1)  # as little as keywords
    documents = world.documents("de", even(9, 60), on_topic=0.2)
    before = judged(world.classify(cltc, labelled, documents), documents)[0].mean()
    added = world.documents("de", even(3, 33), on_topic=0.05)  # hard cases
    assert judged(world.classify(cltc, labelled + added, documents), documents)[0].mean() > before - 0.02


def test_full_passes_run_although_the_vocabulary_leaves_the_sample_short(cltc, tmp_path):
    world = Taxonomy(tmp_path, 3)
    documents = world.documents("de", even(3, 4000), length=3)
    out = world.classify(cltc, world.documents("en", even(3, 20)), documents, "--vocabulary-size", 50)
    assert 5000 < record_of(out)["documents"] < 9000
    assert record_of(out)["convergence"]["full_passes"] == 2


def test_short_texts_keep_their_stop_words(cltc, tmp_path):
    examples = {"dislike": ["i don't like it", "not this one", "no not that"], "power": ["turn it off", "off with it"]}
    labelled = [{"text": text, "label": label} for label, texts in examples.items() for text in texts]
    asked = [{"id": "a", "text": "i really do not like that"}, {"id": "b", "text": "off please"}]
    files = [write_lines(tmp_path / name, records) for name, records in (("l.jsonl", labelled), ("i.jsonl", asked))]
    cltc("classify", "--labelled", files[0], "--input", files[1], "--output", tmp_path / "out")
    assert (record_of(tmp_path / "out")["labelled"], record_of(tmp_path / "out")["rejected"]) == (5, 0)
    assert [row["label"] for row in rows(tmp_path / "out/predictions")] == ["dislike", "power"]


def test_the_model_of_many_classes_is_sparse_and_repeats_the_run(cltc, tmp_path, monkeypatch):
    from cltc_spark.classify import linear

    monkeypatch.setattr(linear, "MAX_WEIGHTS", 200_000)
    world = Taxonomy(tmp_path, 200)
    documents = world.documents("de", even(200, 3), on_topic=0.6)
    out = world.classify(cltc, world.documents("en", even(200, 4)), documents)
    assert judged(out, documents)[0].mean() > 0.85
    assert (out / "model/words.parquet").stat().st_size < 4e6  # dense weights would take 20 MB
    cltc("predict", "--model", out / "model", "--input", tmp_path / "input.jsonl", "--output", tmp_path / "again")
    assert rows(tmp_path / "again/predictions") == rows(out / "predictions")


def test_no_rounds_give_the_first_stage_alone(cltc, tmp_path):
    world = Taxonomy(tmp_path, 6)
    labelled, documents = world.documents("en", even(6, 5)), world.documents("de", even(6, 60), on_topic=0.2)
    first = rows(world.classify(cltc, labelled, documents, "--max-rounds", 0) / "predictions")
    refined = rows(world.classify(cltc, labelled, documents) / "predictions")
    assert [row["label"] for row in first] == [row["first_label"] for row in refined]
    assert [row["label"] for row in first] != [row["label"] for row in refined]
