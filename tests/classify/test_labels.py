import pytest

from cltc_spark.classify.labels import LabelSet


@pytest.mark.parametrize(
    ("other", "names", "index"),
    [(None, ("law", "sports"), None), ("other", ("law", "sports", "other"), 2), ("Sports", ("law", "sports"), 1)],
)
def test_the_other_label_is_a_class_in_any_spelling_or_comes_last(other, names, index):
    labels = LabelSet.of(("law", "sports"), other)
    assert (labels.names, labels.other_index) == (names, index)
