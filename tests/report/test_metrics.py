from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from cltc_spark.report.metrics import classification_metrics, clustering_metrics, threshold_metrics
from cltc_spark.report.summary import evaluation_text

LABELS = st.sampled_from("abc")


@given(st.lists(st.tuples(LABELS, st.sampled_from("abcd")), min_size=3))
def test_classification_matches_scikit_learn(pairs):
    gold, answers = zip(*pairs, strict=True)
    scores = classification_metrics(Counter(pairs))
    assert scores["micro_f1"] == pytest.approx(metrics.accuracy_score(gold, answers))
    assert scores["macro_f1"] == pytest.approx(
        metrics.f1_score(gold, answers, labels=sorted(set(gold)), average="macro")
    )
    expected = metrics.precision_recall_fscore_support(gold, answers, zero_division=0)
    for measure, values in zip(("precision", "recall", "f1", "support"), expected, strict=True):
        assert [row[measure] for row in scores["classes"].values()] == pytest.approx(values)
    assert scores["confusion"]["counts"] == [
        [pairs.count((g, a)) for a in scores["classes"]] for g in scores["classes"]
    ]


@given(st.lists(st.tuples(LABELS, st.integers(0, 3)), min_size=8))
def test_clustering_matches_scikit_learn(pairs):
    gold, answers = zip(*pairs, strict=True)
    scores = clustering_metrics(Counter(pairs))
    assert scores["nmi"] == pytest.approx(metrics.normalized_mutual_info_score(gold, answers), abs=1e-9)
    assert scores["ari"] == pytest.approx(metrics.adjusted_rand_score(gold, answers), abs=1e-9)


@given(st.lists(st.tuples(LABELS, st.sampled_from(["a", "b", "d", None])), min_size=3))
def test_documents_without_a_result_lower_recall_as_in_scikit_learn(pairs):
    gold, answers = [label for label, _ in pairs], [answer or "none" for _, answer in pairs]
    scores = classification_metrics(Counter(pairs))
    assert scores["micro_f1"] == pytest.approx(metrics.f1_score(gold, answers, labels=list("abcd"), average="micro"))
    assert scores["macro_f1"] == pytest.approx(
        metrics.f1_score(gold, answers, labels=sorted(set(gold)), average="macro")
    )


def test_the_papers_f_measure_by_hand():
    # Class a: 3 of its 4 fill cluster 0. Class b: both of its 2 are in cluster 1, which has 3.
    scores = clustering_metrics({("a", 0): 3, ("a", 1): 1, ("b", 1): 2})
    assert scores["precision"] == pytest.approx((4 * 1 + 2 * 2 / 3) / 6)
    assert scores["recall"] == pytest.approx((4 * 3 / 4 + 2 * 1) / 6)
    assert scores["f_measure"] == pytest.approx((4 * 6 / 7 + 2 * 4 / 5) / 6)


def test_a_missing_document_is_wrong_and_a_spelling_is_not():
    scores = classification_metrics({("Sports", "sports"): 3, ("SPORTS", None): 1})
    assert (scores["missing"], scores["classes"]["sports"]["recall"]) == (1, 0.75)


def test_precision_and_coverage_at_thresholds():
    results = [("a", "A", 0.9), ("a", "b", 0.8), ("b", "b", 0.6), ("b", "a", 0.3)]
    scores = threshold_metrics(results, gold=5)
    assert [tuple(row.values()) for row in scores] == [
        (0.5, 3, 0.6, 2 / 3),
        (0.7, 2, 0.4, 0.5),
        (0.8, 2, 0.4, 0.5),
        (0.9, 1, 0.2, 1.0),
        (0.95, 0, 0.0, None),
    ]
    text = evaluation_text(classification_metrics({("a", "a"): 1}) | {"thresholds": scores})
    lines = [" ".join(line.split()) for line in text.splitlines()]
    assert {"gold \\ answer a", ">= 0.80 2 0.400 0.500", ">= 0.95 0 0.000 -"} <= set(lines)


def test_a_wide_matrix_gives_way_to_the_largest_confusions():
    pairs = {(f"class {n}", f"class {n}"): 9 for n in range(20)} | {
        ("class 1", "class 2"): 3,
        ("class 7", "class 0"): 5,
    }
    text = evaluation_text(classification_metrics(pairs))
    assert "gold \\ answer" not in text
    assert [line.split() for line in text.split("\n\n")[1].splitlines()[2:]] == [
        ["class", "7", "class", "0", "5"],
        ["class", "1", "class", "2", "3"],
    ]
    confusions = clustering_metrics({("a", 0): 3, ("a", 1): 1, ("b", 1): 2})["largest_confusions"]
    assert confusions == [{"gold": "a", "answer": 1, "documents": 1}]
