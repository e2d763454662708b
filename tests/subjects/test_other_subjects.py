"""`cltc classify --other-label`, on the classes business and health and an input that has further topics."""

import random
from functools import partial

import numpy as np
import pytest
from corpora import TOPICS, column, documents, record_of, texts, write_lines
from encoders import static_model

from cltc_spark.commands import classify as command
from cltc_spark.commands.runner import Run
from cltc_spark.subjects import find
from cltc_spark.subjects.parameters import SubjectParameters

HIDDEN = {
    "sports": {language: TOPICS[language]["sports"] for language in TOPICS},
    "army": {
        "en": "missile soldier army weapon tank navy war enemy bomb troops submarine radar",
        "zh": "导弹 士兵 军队 武器 坦克 海军 战争 敌人 炸弹 部队 潜艇 雷达",
    },
}
KNOWN = ("business", "health")


def hidden(topic, language, count):
    rng, words = random.Random(topic + language), HIDDEN[topic][language].split()
    return [
        {"id": f"{topic}-{language}-{n}", "text": " ".join(rng.choices(words, k=14)), "lang": language}
        for n in range(count)
    ]


@pytest.fixture
def run(classify, lexicon, tmp_path, out, monkeypatch):
    """Gives the subjects, and by id the `subject` of the report's sample."""
    with lexicon.open("a", encoding="utf-8") as file:
        file.writelines(f"{a}\t{b}\n" for a, b in zip(*map(str.split, HIDDEN["army"].values()), strict=True))
    labelled = write_lines(tmp_path / "known.jsonl", documents("en", topics=KNOWN))
    published, publish = [], Run.publish
    monkeypatch.setattr(Run, "publish", lambda job, stats, model: published.append(stats) or publish(job, stats, model))

    def run(records, **options):
        crawl = write_lines(tmp_path / "crawl.jsonl", records + documents("zh", 30, topics=KNOWN), without=["label"])
        classify(labelled=labelled, input=crawl, other_label="other", **options)
        return record_of(out)["other_subjects"], {r["id"]: r.get("subject") for r in published[-1].sample.to_pylist()}

    return run


def test_hidden_topics_are_found_across_languages_with_exact_sizes(run, out):
    army, sports = hidden("army", "zh", 30) + hidden("army", "en", 20), hidden("sports", "zh", 25)
    copies = [record | {"id": f"copy-{n}"} for n, record in enumerate(sports[:5])]
    subjects, shown = run(army + sports + copies)
    assert [(s["documents"], s["languages"]) for s in subjects] == [(50, {"zh": 30, "en": 20}), (30, {"zh": 30})]
    assert record_of(out)["answers"]["other"] == 80
    for subject, topic in zip(subjects, ["army", "sports"], strict=True):
        assert len(set(subject["name"].split(", ")) & set(HIDDEN[topic]["en"].split())) == 4
        assert {word["word"] for word in subject["keywords"]["zh"]} <= set(HIDDEN[topic]["zh"].split())
    placed = {key: subject for key, subject in shown.items() if subject is not None}
    assert placed == {record["id"]: 0 for record in army} | {record["id"]: 1 for record in sports}


def test_one_topic_is_one_subject(run):
    subjects, _ = run(hidden("sports", "zh", 60))
    assert [subject["documents"] for subject in subjects] == [60]


def test_sizes_are_estimated_from_a_sample_whatever_the_partitions(run, monkeypatch):
    small = SubjectParameters(sample_size=150)
    monkeypatch.setattr(command, "other_subjects", partial(find.other_subjects, parameters=small))
    records = hidden("army", "zh", 400) + hidden("sports", "zh", 150)
    subjects, shown = run(records, partitions=1)
    sizes = [subject["documents"] for subject in subjects]
    assert sizes == pytest.approx([400, 150], rel=0.25)
    assert sum(sizes) <= 550
    assert run(records[::-1], partitions=3) == (subjects, shown)


def test_too_few_distinct_texts_have_no_subjects(run, out):
    subjects, shown = run([record | {"id": str(n)} for n, record in enumerate(hidden("sports", "zh", 20) * 2)])
    assert record_of(out)["answers"]["other"] == 40
    assert (subjects, set(shown.values())) == ([], {None})


def test_a_group_without_keywords_is_no_subject(run, monkeypatch):
    keywords = find.keywords
    monkeypatch.setattr(find, "keywords", lambda *given: [{"en": [], "zh": []}, *keywords(*given)[1:]])
    sports = hidden("sports", "zh", 25)
    subjects, shown = run(hidden("army", "zh", 40) + sports)
    assert [subject["documents"] for subject in subjects] == [25]
    assert {key for key, subject in shown.items() if subject == 0} == {record["id"] for record in sports}


def test_an_encoder_joins_languages_that_have_no_lexicon(run, tmp_path):
    records = [record for code in ("de", "es") for record in texts(code, 20)]
    subjects, _ = run(records, encoder=static_model(tmp_path / "model"))
    assert [subject["languages"] for subject in subjects] == [{"de": 20, "es": 20}]


def test_a_numerical_failure_costs_only_the_subjects(run, out, monkeypatch):
    def fail(*_):
        raise np.linalg.LinAlgError("no convergence")

    monkeypatch.setattr(find, "group", fail)
    assert run(hidden("sports", "zh", 40))[0] == []
    assert list(column(out / "predictions", "label").values()).count("other") == 40
    assert "the subjects of 'other' could not be found: no convergence" in record_of(out)["notes"]
