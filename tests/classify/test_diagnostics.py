from collections import Counter

import numpy as np
import pytest

from cltc_spark.classify.diagnostics import diagnose, tally_probabilities


def diagnosed(groups, classes="abcd", extra=()):
    """`groups` are (documents, their probabilities). The last label is the other label."""
    probabilities = np.repeat([row for _, row in groups], [count for count, _ in groups], axis=0)
    chosen, tally = probabilities.argmax(axis=1), Counter(extra)
    for half in (slice(0, None, 2), slice(1, None, 2)):
        tally += tally_probabilities(probabilities[half], chosen[half], probabilities[half].max(axis=1))
    return diagnose(tally, Counter([*classes, "other"][place] for place in chosen), classes)._asdict()


def test_expected_accuracy_absent_classes_and_hard_pairs():
    groups = [
        (10, [0.6, 0.4, 0, 0, 0]),
        (10, [0.2, 0.8, 0, 0, 0]),
        (10, [0.1, 0, 0.9, 0, 0]),
        (10, [0, 0, 0.3, 0, 0.7]),
    ]
    assert diagnosed(groups) == {
        "expected_accuracy": 0.75,
        "absent_classes": ["d"],
        "hard_pairs": [{"labels": ["a", "b"], "overlap": 0.3}],
        "forced_strays": None,
    }


@pytest.mark.parametrize(("others", "confidence", "absent"), [(20, 0.9, []), (20, 0.4, ["b"]), (5000, 0.9, ["b"])])
def test_absence_goes_by_number_in_a_small_input_and_by_share_in_a_large_one(others, confidence, absent):
    groups = [(others, [1, 0, 0]), (1, [(1 - confidence) / 2, confidence, (1 - confidence) / 2])]
    assert diagnosed(groups, "ab")["absent_classes"] == absent
    assert diagnosed(groups, "ab", [("reviewed", 1)])["absent_classes"] == []


def test_small_classes_among_many_are_not_absent():
    classes = [str(number) for number in range(1000)]
    assert diagnosed([(3, row) for row in np.eye(1000, 1001)], classes)["absent_classes"] == []


def test_one_doubtful_document_makes_no_pair():
    assert diagnosed([(1, [0.55, 0.45, 0]), (1, [0, 1, 0])], "ab")["hard_pairs"] == []


@pytest.mark.parametrize(("strays", "forced"), [(2, None), (4, 0.4)])
def test_many_strays_without_a_label_of_their_own_are_counted(strays, forced):
    assert diagnosed([(10, [1, 0, 0])], "ab", {"stray": strays * 1_000_000})["forced_strays"] == forced
