"""`--labelled`: checks that its labels are the classes that the user means."""

from cltc_spark.corpus.corpus import VectorizedCorpus
from cltc_spark.corpus.coverage import how_to_cover, uncovered_languages
from cltc_spark.errors import UserError
from cltc_spark.phrases import listed
from cltc_spark.text.labels import check_labels, label_key


def check_classes(corpus: VectorizedCorpus, other_label: str | None) -> None:
    declared = [phrase.label for phrase in corpus.keywords.phrases] if corpus.keywords else []
    check_labels("--labelled", corpus.classes, [*declared, *filter(None, [other_label])])
    kept = set(map(label_key, [*corpus.classes, other_label or ""]))
    lost = {
        label_key(label): (label, why)
        for label, why in sorted(corpus.counts.unusable())
        if label_key(label) not in kept
    }
    if lost:
        named = listed([f"{label!r} ({why})" for label, why in lost.values()])
        languages = uncovered_languages(why for _, why in lost.values())
        mend = how_to_cover(languages) if languages else "mend those documents"
        raise UserError(f"--labelled has no usable document of {named}: {mend}, or remove the class")
