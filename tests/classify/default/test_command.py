"""Strays and confidence, through `cltc classify` and `cltc predict`."""

import random

import pytest
from corpora import EVERYDAY, column, documents, record_of, rows, write_lines

COOKING = ["面条", "饺子", "酱油", "厨房", "豆腐", "白菜", "米饭", "鸡蛋", "辣椒", "蒸笼"]


@pytest.fixture
def crawl(tmp_path):
    """The options of a run whose input is half recipes, and the right labels."""
    rng, everyday = random.Random(0), EVERYDAY["zh"].split()
    texts = ("，".join(rng.choices(COOKING, k=14) + rng.choices(everyday, k=6)) for _ in range(30))
    records = documents("zh") + [{"id": f"s{n}", "text": text, "label": "other"} for n, text in enumerate(texts)]
    labelled = write_lines(tmp_path / "labelled.jsonl", documents("en"))
    unlabelled = write_lines(tmp_path / "input.jsonl", records, without=["label"])
    options = ["--labelled", labelled, "--input", unlabelled, "--output", tmp_path / "out"]
    return options, {record["id"]: record["label"] for record in records}


def test_strays_get_the_other_label_from_the_saved_model_too(cltc, crawl, tmp_path):
    options, gold = crawl
    cltc("classify", *options, "--other-label", "other")
    found = {row["id"]: row for row in rows(tmp_path / "out/predictions")}
    assert {key: row["label"] for key, row in found.items()} == gold
    assert dict(found["s0"]["probabilities"])["other"] == found["s0"]["confidence"] == found["s0"]["stray"]
    assert found["s0"]["evidence"][0]["word"] in COOKING

    cltc("predict", "--model", tmp_path / "out/model", "--input", options[3], "--output", tmp_path / "again")
    assert {row["id"]: row for row in rows(tmp_path / "again/predictions")} == found


def test_without_the_option_strays_show_in_confidence_and_summary(cltc, crawl, tmp_path):
    options, gold = crawl
    finished = cltc("classify", *options)
    confidence = column(tmp_path / "out/predictions", "confidence")
    assert {key for key, value in confidence.items() if value < 0.7} == {key for key in gold if gold[key] == "other"}
    assert "fits no class" in finished.out + finished.err
    assert record_of(tmp_path / "out")["stray_share"] == pytest.approx(0.5, abs=0.03)


def test_the_other_label_may_be_one_of_the_classes(cltc, crawl, tmp_path):
    options, gold = crawl
    cltc("classify", *options, "--other-label", "Health")
    expected = {key: "health" if label == "other" else label for key, label in gold.items()}
    assert column(tmp_path / "out/predictions", "label") == expected
    assert len(rows(tmp_path / "out/predictions")[0]["probabilities"]) == 3
