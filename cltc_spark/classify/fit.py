"""From a corpus and options to a classifier. The command and the Python API both come through here."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cltc_spark.bridge.lexicon.class_names import keeping_whole
from cltc_spark.bridge.lexicon.missing import Answers
from cltc_spark.bridge.resources import Resources, load_resources, require_two_languages
from cltc_spark.classify.decision import Decider
from cltc_spark.classify.default import fit as default
from cltc_spark.classify.default.supervision import Supervision
from cltc_spark.classify.labels import LabelSet
from cltc_spark.classify.model import Classifier
from cltc_spark.classify.paper import fit as paper
from cltc_spark.classify.parameters import (
    DEFAULT_PARAMETERS,
    VOCABULARY_SIZE,
    WITH_EMBEDDINGS,
    DefaultParameters,
    PaperParameters,
)
from cltc_spark.classify.teaching.classes_file import read_classes
from cltc_spark.classify.teaching.keyword_rows import keyword_rows
from cltc_spark.classify.teaching.labelled import check_classes
from cltc_spark.classify.teaching.reviewed_file import ReviewedFile
from cltc_spark.classify.teaching.reviewed_rows import reviewed_rows
from cltc_spark.corpus.corpus import VectorizedCorpus
from cltc_spark.corpus.dataset import CorpusRows
from cltc_spark.corpus.keywords import Phrase
from cltc_spark.errors import UserError
from cltc_spark.ingest.roles import LABELLED
from cltc_spark.ingest.small_tables import SmallTable
from cltc_spark.maths.arrays import Floats
from cltc_spark.maths.rows import Dataset, InMemory, Rows
from cltc_spark.models.summary import TrainingSummary
from cltc_spark.settings import PAPER_METHODS, ClassifyOptions
from cltc_spark.storage import Storage
from cltc_spark.text.settings import SHORT_TEXT_TOKENS, TextSettings
from cltc_spark.text.vocabulary import VocabularyRule

_DESCRIBED_DOCUMENTS = 2000  # of each language, for glosses and missing words, beside a method's own sample


class FitResult(NamedTuple):
    model: Classifier
    summary: TrainingSummary
    to_review: NDArray[np.uint64] | None = None  # fingerprints, most useful first; only from the default method


class Method(NamedTuple):
    train: Callable[[VectorizedCorpus, ClassifyOptions, Sequence[ReviewedFile]], FitResult]
    text: TextSettings = TextSettings()  # how it finds words, unless the options say otherwise
    vocabulary: VocabularyRule = VocabularyRule(VOCABULARY_SIZE)
    needs_lexicon: bool = True


def text_defaults(options: ClassifyOptions) -> TextSettings:
    return METHODS[options.method].text


def vocabulary_rule(options: ClassifyOptions) -> VocabularyRule:
    rule = METHODS[options.method].vocabulary
    return replace(rule, size=options.vocabulary_size or rule.size)


def resources_for(storage: Storage, options: ClassifyOptions) -> tuple[Resources, list[Phrase]]:
    """The lexicon and text settings that the options name, and the class names and keywords of `--classes`."""
    table = SmallTable.named(storage, "--classes", options.classes) if options.classes else None
    phrases = read_classes(table, options.other_label) if table else []
    resources = load_resources(
        storage, options, text_defaults(options), needs_lexicon=METHODS[options.method].needs_lexicon
    )
    if options.method in PAPER_METHODS:
        require_two_languages(resources, f"--method {options.method}", ", or use the default method")
    paths = [*resources.paths, table.file.path] if table else resources.paths
    text = keeping_whole(resources.text, [phrase.text for phrase in phrases if phrase.is_keyword])
    return replace(resources, text=text, paths=paths), phrases


def fit(corpus: VectorizedCorpus, options: ClassifyOptions, reviewed: Sequence[ReviewedFile] = ()) -> FitResult:
    """Trains `options.method`. A corpus that it cannot learn from raises a `UserError`."""
    if options.classes is None:
        corpus.require_documents(LABELLED)
    check_classes(corpus, options.other_label)
    return METHODS[options.method].train(corpus, options, reviewed)


def _require_two(classes: tuple[str, ...], options: ClassifyOptions) -> None:
    if len(classes) >= 2:
        return
    if options.classes:
        raise UserError(f"--classes {options.classes} leaves nothing to choose between: give at least two classes")
    raise UserError(f"every labelled document has the label {classes[0]!r}: give examples of at least two classes")


def _fit_default(corpus: VectorizedCorpus, options: ClassifyOptions, files: Sequence[ReviewedFile]) -> FitResult:
    bridge = corpus.bridge
    assert bridge is not None
    reviewed = reviewed_rows(corpus, files, options.other_label)
    classes, other_label = LabelSet.of(reviewed.classes, options.other_label)
    _require_two(classes, options)
    if corpus.needs_lexicon and any(corpus.labelled.documents.values()):
        bridge.require_matches()
    keywords = keyword_rows(corpus, bridge, reviewed.rows.label.tolist())
    labelled, unlabelled = _in_memory_if_empty(corpus.labelled), _in_memory_if_empty(corpus.input)
    supervision = Supervision(len(classes), labelled, keywords.rows, reviewed.rows, open_set=other_label is not None)
    parameters = WITH_EMBEDDINGS if bridge.embeddings else DEFAULT_PARAMETERS
    result = default.fit(
        supervision,
        unlabelled,
        corpus.vocabulary,
        bridge.word_features(),
        options.max_rounds,
        parameters,
        bridge.embeddings,
    )

    sample = Rows.stack([one.sample.rows for one in result.scored])
    answers = _answers(corpus, sample, np.concatenate([one.probabilities for one in result.scored]), result.labelled)
    translation = bridge.in_context(answers.rows).translation
    summary = TrainingSummary(
        notes=[*keywords.notes, *reviewed.notes],
        lexicon=bridge.coverage(answers),
        encoder=corpus.encoder,
        convergence=result.convergence,
        priors={language: dict(zip(classes, priors, strict=True)) for language, priors in result.priors.items()},
        stray_share=result.stray_share,
        unmatched_keywords=keywords.unmatched,
        reviewed=reviewed.counts,
    )
    if other_label is None and (result.stray_share or 0) >= DefaultParameters.notable_stray_share:
        summary.notes.append(f"about {result.stray_share:.0%} of the input fits no class well; see --other-label")
    model = Classifier(
        corpus.text, translation.vocabulary, "default", classes, result.decider, other_label, reviewed.corrections
    )
    return FitResult(replace(model, gloss_language=translation.gloss_language), summary, result.to_review())


def _answers(corpus: VectorizedCorpus, sample: Rows, probabilities: Floats, labelled: Rows) -> Answers:
    """For a sample of the input, and some labelled documents. A document that came with a label is in no doubt."""
    doubt = np.where(sample.label < 0, 1 - probabilities.max(axis=1), 0)
    labels = np.where(sample.label < 0, probabilities.argmax(axis=1), sample.label)
    return Answers.of(sample, labels, doubt, corpus.input.documents).with_known(labelled.sample(_DESCRIBED_DOCUMENTS))


def _in_memory_if_empty(rows: CorpusRows) -> Dataset:
    """This saves a Spark job that would find nothing."""
    return rows if any(rows.documents.values()) else InMemory(rows.no_rows())


def _fit_paper(corpus: VectorizedCorpus, options: ClassifyOptions, _: Sequence[ReviewedFile]) -> FitResult:
    classes, bridge = corpus.classes, corpus.bridge
    assert bridge is not None
    _require_two(classes, options)
    if corpus.needs_lexicon:
        bridge.require_matches()
    first, final, convergence = paper.cross_language(
        options.method, corpus.labelled, corpus.input, bridge.translation, len(classes), options.max_rounds
    )
    decider, sample = Decider(first, final), _in_memory_if_empty(corpus.input).sample(_DESCRIBED_DOCUMENTS)
    answers = _answers(corpus, sample, decider.decide(sample).probabilities, sample[:0])
    translation = bridge.in_context(sample).translation
    model = Classifier(corpus.text, translation.vocabulary, options.method, classes, decider)
    return FitResult(model, TrainingSummary(lexicon=bridge.coverage(answers), convergence=convergence))


def _fit_monolingual(corpus: VectorizedCorpus, options: ClassifyOptions, _: Sequence[ReviewedFile]) -> FitResult:
    _require_two(corpus.classes, options)
    label_languages, input_languages = _languages(corpus.labelled), _languages(corpus.input)
    if input_languages and input_languages.isdisjoint(label_languages):
        raise UserError(
            f"--method mono needs labels in the input's language ({', '.join(sorted(input_languages))}), but they are "
            f"in {', '.join(sorted(label_languages))}: use the default method"
        )
    vocabulary = corpus.vocabulary.with_glosses([None] * len(corpus.vocabulary))
    linear = paper.monolingual(corpus.labelled, vocabulary, len(corpus.classes))
    model = Classifier(corpus.text, vocabulary, "mono", corpus.classes, Decider(linear, linear))
    return FitResult(model, TrainingSummary())


def _languages(rows: CorpusRows) -> set[str]:
    return {language for language, count in rows.documents.items() if count}


_DEFAULT_TEXT = TextSettings(short_text_tokens=SHORT_TEXT_TOKENS)
_PAPER_TEXT = TextSettings(extraction="all", stemmer="porter", chinese_stop_words=False, repairs=False)
_PAPER_RULE = VocabularyRule(VOCABULARY_SIZE, min_occurrences=PaperParameters.min_occurrences, single_characters=False)

# The keys are `settings.CLASSIFY_METHODS`.
METHODS = {
    "default": Method(_fit_default, _DEFAULT_TEXT, VocabularyRule(VOCABULARY_SIZE, fill=True)),
    **dict.fromkeys(PAPER_METHODS, Method(_fit_paper, _PAPER_TEXT, _PAPER_RULE)),
    "mono": Method(_fit_monolingual, _PAPER_TEXT, _PAPER_RULE, needs_lexicon=False),
}
