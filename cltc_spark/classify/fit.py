"""From a corpus and options to a classifier. The command and the Python API both come through here."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from cltc_spark.classify.decision import Decider
from cltc_spark.classify.default import fit as default
from cltc_spark.classify.default.supervision import Supervision
from cltc_spark.classify.model import Classifier
from cltc_spark.classify.paper import fit as paper
from cltc_spark.classify.teaching.classes_file import read_classes
from cltc_spark.classify.teaching.keyword_rows import keyword_rows
from cltc_spark.classify.teaching.reviewed_file import ReviewedFile
from cltc_spark.classify.teaching.reviewed_rows import reviewed_rows
from cltc_spark.corpus.corpus import EncodedCorpus
from cltc_spark.corpus.keywords import Phrase, keeping_whole
from cltc_spark.errors import UserError
from cltc_spark.ingest.roles import LABELLED
from cltc_spark.ingest.small_tables import SmallTable
from cltc_spark.lexicon.features import word_features
from cltc_spark.lexicon.sources import Resources, load_resources
from cltc_spark.lexicon.translation import Translation
from cltc_spark.models.summary import TrainingSummary
from cltc_spark.settings import ClassifyOptions
from cltc_spark.storage import Storage
from cltc_spark.text.normalise import label_key
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.vocabulary import Vocabulary, VocabularyRule

_VOCABULARY_SIZE = 200_000
# "Turn it off" is all stop words. In longer texts they mark the style, which misleads more than it helps.
_SHORT_TEXT_TOKENS = 24
_NOTABLE_STRAYS = 0.25  # clean input has unusual documents too


class Fitted(NamedTuple):
    model: Classifier
    summary: TrainingSummary
    to_review: NDArray[np.uint64] | None = None  # fingerprints, most useful first; only from the default method


def text_defaults(options: ClassifyOptions) -> TextSettings:
    if options.method == "default":
        return TextSettings(short_text_tokens=_SHORT_TEXT_TOKENS)
    return TextSettings(extraction="all", stemmer="porter", chinese_stop_words=False)


def vocabulary_rule(options: ClassifyOptions) -> VocabularyRule:
    size = options.vocabulary_size or _VOCABULARY_SIZE
    if options.method == "default":
        return VocabularyRule(size, fill_from_lexicon=True)
    return VocabularyRule(size, min_occurrences=4, single_characters=False)


def resources_for(storage: Storage, options: ClassifyOptions) -> tuple[Resources, list[Phrase]]:
    """What the options' files hold, with the names and keywords of `--classes`."""
    table = SmallTable.named(storage, "--classes", options.classes) if options.classes else None
    phrases = read_classes(table, options.other_label) if table else []
    resources = load_resources(storage, options, text_defaults(options), needs_lexicon=options.method != "mono")
    paths = [*resources.paths, table.file.path] if table else resources.paths
    return replace(resources, text=keeping_whole(resources.text, phrases), paths=paths), phrases


def fit(corpus: EncodedCorpus, options: ClassifyOptions, reviewed: Sequence[ReviewedFile] = ()) -> Fitted:
    translation = corpus.translation  # only `mono` has none
    if options.classes is None:
        corpus.require_documents(LABELLED)
    if options.method == "default":
        assert translation is not None
        return _fit_default(corpus, translation, options, reviewed)
    classes = corpus.classes
    _require_two(classes, options)
    if translation is None:
        return Fitted(_fit_monolingual(corpus), TrainingSummary())
    if corpus.needs_lexicon:
        translation.require_matches()
    first, final, convergence = paper.cross_language(
        options.method, corpus.labelled, corpus.input, translation, len(classes), options.max_rounds
    )
    model = Classifier(corpus.text, translation.vocabulary, options.method, classes, Decider(first, final))
    return Fitted(model, TrainingSummary(lexicon=translation.summary(), convergence=convergence))


def _require_two(classes: tuple[str, ...], options: ClassifyOptions) -> None:
    if len(classes) >= 2:
        return
    if options.classes:
        raise UserError(f"--classes {options.classes} leaves nothing to choose between: give at least two classes")
    raise UserError(f"every labelled document has the label {classes[0]!r}: give examples of at least two classes")


def _fit_default(
    corpus: EncodedCorpus, translation: Translation, options: ClassifyOptions, files: Sequence[ReviewedFile]
) -> Fitted:
    other = options.other_label
    reviewed = reviewed_rows(corpus, files, other)
    classes = reviewed.classes
    _require_two(classes, options)
    if corpus.needs_lexicon and any(corpus.labelled.documents.values()):
        translation.require_matches()
    keywords = keyword_rows(corpus, translation, reviewed.rows.label.tolist())
    assert corpus.lexicon is not None
    features = word_features(corpus.lexicon, translation, corpus.text)
    supervision = Supervision(len(classes), corpus.labelled, keywords.rows, reviewed.rows, other is not None)
    trained = default.fit(supervision, corpus.input, corpus.vocabulary, features, options.max_rounds)
    summary = TrainingSummary(
        notes=[*keywords.notes, *reviewed.notes],
        lexicon=translation.summary(),
        convergence=trained.convergence,
        priors={language: dict(zip(classes, priors, strict=True)) for language, priors in trained.priors.items()},
        stray_share=trained.stray_share,
        unmatched_keywords=keywords.unmatched,
        reviewed=reviewed.counts,
    )
    if other is not None:
        other = {label_key(name): name for name in classes}.get(label_key(other), other)
    elif (trained.stray_share or 0) >= _NOTABLE_STRAYS:
        summary.notes.append(f"about {trained.stray_share:.0%} of the input fits no class well; see --other-label")
    model = Classifier(
        corpus.text, translation.vocabulary, "default", classes, trained.decider, other, reviewed.corrections
    )
    return Fitted(model, summary, trained.to_review)


def _fit_monolingual(corpus: EncodedCorpus) -> Classifier:
    taught, asked = (
        {language for language, count in rows.documents.items() if count} for rows in (corpus.labelled, corpus.input)
    )
    if asked and not asked & taught:
        raise UserError(
            f"--method mono needs labels in the input's language ({', '.join(sorted(asked))}), but they are in "
            f"{', '.join(sorted(taught))}: use the default method"
        )
    table = corpus.vocabulary.table
    vocabulary = Vocabulary(
        corpus.vocabulary.languages, table.append_column("translation", pa.nulls(len(table), pa.string()))
    )
    linear = paper.monolingual(corpus.labelled, vocabulary, len(corpus.classes))
    return Classifier(corpus.text, vocabulary, "mono", corpus.classes, Decider(linear, linear))
