"""From a corpus and options to a classifier. The command and the Python API both come through here."""

from typing import Any

import pyarrow as pa

from cltc_spark.classify import default, paper
from cltc_spark.classify.decision import Decider
from cltc_spark.classify.model import Classifier
from cltc_spark.corpus.corpus import Training
from cltc_spark.corpus.packs import LABELLED
from cltc_spark.errors import UserError
from cltc_spark.lexicon.translation import Translation
from cltc_spark.settings import ClassifyOptions
from cltc_spark.text.normalise import label_key
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.vocabulary import Vocabulary, VocabularyRule

_VOCABULARY_SIZE = 200_000
_NOTABLE_STRAYS = 0.25  # clean input has unusual documents too


def text_defaults(options: ClassifyOptions) -> TextSettings:
    if options.method == "default":
        return TextSettings()
    return TextSettings(extraction="all", stemmer="porter", chinese_stop_words=False)


def vocabulary_rule(options: ClassifyOptions) -> VocabularyRule:
    size = options.vocabulary_size or _VOCABULARY_SIZE
    if options.method == "default":
        return VocabularyRule(size, fill_from_lexicon=True)
    return VocabularyRule(size, min_occurrences=4, single_characters=False)


def fit(
    training: Training, translation: Translation | None, options: ClassifyOptions
) -> tuple[Classifier, dict[str, Any]]:
    """The classifier, and facts about its training for `run.json`. Only `mono` has no translation."""
    training.require_documents(LABELLED)
    classes = training.classes
    if len(classes) < 2:
        raise UserError(f"every labelled document has the label {classes[0]!r}: give examples of at least two classes")
    if translation is None:
        return _fit_monolingual(training), {"convergence": None}
    if training.needs_lexicon:
        translation.require_matches()
    if options.method == "default":
        return _fit_default(training, translation, options)
    first, final, convergence = paper.cross_language(
        options.method, training.labelled, training.input, translation, len(classes), options.max_rounds
    )
    model = Classifier(training.text, translation.vocabulary, options.method, classes, Decider(first, final))
    return model, {"convergence": convergence}


def _fit_default(
    training: Training, translation: Translation, options: ClassifyOptions
) -> tuple[Classifier, dict[str, Any]]:
    classes, other = training.classes, options.other_label
    decider, facts = default.cross_language(
        training.labelled, training.input, translation, len(classes), options.max_rounds
    )
    facts["priors"] = {lang: dict(zip(classes, priors, strict=True)) for lang, priors in facts["priors"].items()}
    if other is not None:
        other = {label_key(name): name for name in classes}.get(label_key(other), other)
    elif facts["stray_share"] >= _NOTABLE_STRAYS:
        facts["notes"] = [f"about {facts['stray_share']:.0%} of the input fits no class well; see --other-label"]
    return Classifier(training.text, translation.vocabulary, "default", classes, decider, other), facts


def _fit_monolingual(training: Training) -> Classifier:
    taught, asked = (
        {language for language, count in rows.documents.items() if count}
        for rows in (training.labelled, training.input)
    )
    if asked and not asked & taught:
        raise UserError(
            f"--method mono needs labels in the input's language ({', '.join(sorted(asked))}), but they are in "
            f"{', '.join(sorted(taught))}: use the default method"
        )
    table = training.vocabulary.table
    vocabulary = Vocabulary(
        training.vocabulary.languages, table.append_column("translation", pa.nulls(len(table), pa.string()))
    )
    linear = paper.monolingual(training.labelled, vocabulary, len(training.classes))
    return Classifier(training.text, vocabulary, "mono", training.classes, Decider(linear, linear))
