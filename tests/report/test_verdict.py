import pytest
from pages import document, page, texts
from scipy import stats

from cltc_spark.output.record import RunRecord
from cltc_spark.report.metrics import classification_metrics, clustering_metrics
from cltc_spark.report.trust import Accuracy, trust


def trust_in(expected=None, right=0, of=0, labelled=100, reviewed_gold=0, reviewed=0, strays=None):
    accuracy = {"documents": of, "right": right, "reviewed": reviewed_gold}
    fields = {"expected_accuracy": expected, "labelled": labelled, "documents": 2000, "forced_strays": strays}
    fields |= {"evaluation": {"accuracy": accuracy, "missing": 0} if of else None, "reviewed": {"documents": reviewed}}
    return trust(RunRecord(run="a", job="classify", table="predictions", **fields))


@pytest.mark.parametrize(
    ("facts", "level"),
    [
        ({"expected": 0.95}, "good"),
        ({"expected": 0.95, "labelled": 0}, "fair"),
        ({"expected": 0.85}, "fair"),
        ({"expected": 0.6}, "poor"),
        ({}, "unknown"),
        ({"expected": 0.99, "right": 50, "of": 100}, "poor"),
        ({"expected": 0.6, "right": 480, "of": 500}, "good"),
        ({"expected": 0.95, "right": 27, "of": 30}, "fair"),
        ({"expected": 0.95, "right": 2, "of": 10}, "poor"),
        ({"expected": 0.6, "right": 10, "of": 10}, "poor"),
        ({"expected": 0.85, "strays": 0.3}, "poor"),
        pytest.param(
            {"expected": 0.77, "right": 160, "of": 163, "reviewed_gold": 37, "reviewed": 37}, "fair", id="spoilt"
        ),
        ({"expected": 0.77, "right": 185, "of": 190, "reviewed_gold": 10, "reviewed": 100}, "good"),
    ],
)
def test_gold_labels_outweigh_the_estimate_if_there_are_enough(facts, level):
    assert trust_in(**facts).level == level


@pytest.mark.parametrize(("right", "of"), [(0, 5), (7, 9), (81, 100), (40, 40)])
def test_the_interval_is_wilsons(right, of):
    measured = Accuracy.of(right, of)
    oracle = stats.binomtest(right, of).proportion_ci(method="wilson")
    assert (measured.low, measured.high) == pytest.approx(tuple(oracle), abs=1e-4)


def with_scores(**scores):
    return [document(f"{name}{n}", name, score) for name, score in scores.items() for n in range(10)]


def test_the_page_opens_with_the_estimate_the_weakest_classes_and_the_next_steps():
    fields = {"expected_accuracy": 0.76, "absent_classes": ["law"], "to_review": 7, "labelled": 9}
    fields["hard_pairs"] = [{"labels": ["a", "b"], "overlap": 0.25}]
    html = page(with_scores(a=0.6, b=0.7, c=0.98), **fields)
    assert texts(html, "main > :first-child > h2") == ["Most labels are probably right, but check those that matter"]
    assert "expects about 76% of the labels to be right" in texts(html, "#basis")[0]
    assert texts(html, "#weakest li") == [
        "a : about 60% of its labels are expected to be right, and it is confused with b .",
        "b : about 70% of its labels are expected to be right, and it is confused with a .",
    ]
    assert (texts(html, "#absent li"), texts(html, "#hard-pairs tr")) == (["law"], ["a b 25.0%"])
    steps = [" ".join(step.split()[:3]) for step in texts(html, "#steps li")]
    assert steps == [
        "Correct the documents",
        "Merge classes that",
        "If the input",
        "To measure the",
        "For a spreadsheet",
    ]


def test_gold_labels_show_a_confident_class_to_be_weak_and_an_absent_one_to_be_missed():
    scores = classification_metrics({("a", "a"): 20, ("b", "b"): 20, ("unused", "a"): 20})
    scores["accuracy"] = {"documents": 60, "right": 40, "reviewed": 0}
    html = page(with_scores(a=0.99, b=0.7), evaluation=scores, expected_accuracy=0.9, absent_classes=["unused"])
    assert texts(html, "#verdict h2") == ["Do not rely on these labels yet"]
    assert [line.partition(" on gold")[0] for line in texts(html, "#weakest li")] == [
        "unused : F1 of 0.00",
        "a : F1 of 0.67",
    ]
    assert texts(html, "#absent") == []


def test_rejected_gold_documents_make_no_class_weak_and_a_lacking_class_is_named():
    scores = classification_metrics({("a", "a"): 50, ("a", None): 50, ("b", "b"): 50, ("law", "b"): 1})
    html = page(with_scores(a=0.99, b=0.99), evaluation=scores, expected_accuracy=0.9)
    assert texts(html, "#weakest") == []
    assert texts(html, "#steps li")[0] == "Your gold labels have classes that the run lacks: law. Add them as classes."


def test_the_verdict_says_what_its_figures_leave_out():
    documents = with_scores(a=0.6) + [document(f"en{n}", "a", 0.99, lang="en") for n in range(20)]
    html = page(documents, expected_accuracy=0.86, rejected_by_reason={"no text": 10}, forced_strays=0.4, labelled=9)
    assert texts(html, "#basis p")[1:] == [
        "It is less sure of the Chinese documents : about 60% of those are expected to be right.",
        "25% of the input was rejected , and is in none of these figures.",
    ]
    assert "--other-label other" in texts(html, "#steps li")[0]


def test_a_method_without_calibration_gets_no_estimate_and_no_corrections():
    html = page(with_scores(a=1.0))
    assert texts(html, "#verdict h2") == ["Nothing tells how many of these labels are right"]
    assert texts(html, "#saving, #weakest") == []


def test_a_clustering_names_its_loosest_topics():
    documents = [document(f"{topic}-{n}", topic, score) for topic, score in enumerate([0.4, 0.1]) for n in range(20)]
    assert texts(page(documents), "#weakest li") == ["1 · market : its documents have a mean similarity of 10%."]
    html = page(documents, evaluation=clustering_metrics({("a", 0): 20, ("b", 1): 20}))
    assert texts(html, "#verdict h2") == ["The topics match your gold classes closely"]
