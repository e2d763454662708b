from collections import Counter
from types import SimpleNamespace

from cltc_spark.experiment.classes import shared_classes


def test_stray_pages_in_the_other_language_make_no_shared_class():
    sizes = {"en": {"a": 500, "b": 500, "c": 10}, "zh": {"a": 50, "b": 50, "c": 50}}
    tally = Counter({("labelled", lang, label): n for lang in sizes for label, n in sizes[lang].items()})
    corpus = SimpleNamespace(
        require_documents=lambda role: None,
        vocabulary=SimpleNamespace(languages=("en", "zh")),
        counts=SimpleNamespace(documents=tally),
        classes=("a", "b", "c"),
    )
    assert shared_classes(corpus, ()) == ("a", "b")
    assert shared_classes(corpus, ("a", "c")) == ("a", "c")
