"""A segmented corpus on Spark: what the methods train on, whether it came from files or from a DataFrame."""

from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace

from pyspark import RDD, StorageLevel

from cltc_spark.bridge.bridge import Bridge
from cltc_spark.bridge.encoder.model import Encoder
from cltc_spark.bridge.encoder.parameters import ENCODER_PARAMETERS
from cltc_spark.bridge.encoder.summary import EncoderSummary
from cltc_spark.bridge.lexicon.class_names import likely_languages
from cltc_spark.bridge.lexicon.filling import with_general_terms, with_translations
from cltc_spark.bridge.lexicon.lexicon import Lexicon
from cltc_spark.bridge.resources import Resources
from cltc_spark.corpus.batch import Batch, BatchHandle
from cltc_spark.corpus.counts import NO_KEYS, CorpusCounts, count_corpus
from cltc_spark.corpus.coverage import how_to_cover
from cltc_spark.corpus.dataset import CorpusRows
from cltc_spark.corpus.duplicates import with_statuses
from cltc_spark.corpus.keywords import Analyses, Phrase
from cltc_spark.corpus.lookup import Found, find_documents
from cltc_spark.corpus.vectorizer import Vectorizer
from cltc_spark.engine.jobs import broadcast
from cltc_spark.errors import UserError
from cltc_spark.ingest.kept_columns import CarriedColumns
from cltc_spark.ingest.roles import INPUT, LABELLED
from cltc_spark.phrases import joined, listed
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.vocabulary import Vocabulary, VocabularyRule

# A language with fewer documents than this, or a smaller share, may be there by accident, as a page in a crawl is.
_FEW_DOCUMENTS, _SMALL_SHARE = 5, 0.05
_ENOUGH_AMONG_SEVERAL = 50  # fewer documents have too few of a language's words, so it is filled; set by judgement


@dataclass(frozen=True)
class VectorizedCorpus:
    """A corpus in one vocabulary: what a method is given."""

    text: TextSettings
    vocabulary: Vocabulary
    classes: tuple[str, ...]
    labelled: CorpusRows
    input: CorpusRows
    counts: CorpusCounts
    bridge: Bridge | None  # None for a method that links no languages
    keywords: Analyses | None = None  # of the classes that were given by name
    encoder: EncoderSummary | None = None

    @property
    def needs_lexicon(self) -> bool:
        """Whether more than a few input documents are outside the main language, which is the labels' if any."""
        main = self.labelled.documents if any(self.labelled.documents.values()) else self.input.documents
        total = sum(self.input.documents.values())
        outside = total - self.input.documents[max(main, key=main.__getitem__)]
        return outside > total / 2 or outside >= max(_FEW_DOCUMENTS, _SMALL_SHARE * total)

    def find(self, ids: Sequence[str]) -> Found:
        return find_documents(self.input.batches, self.input.vectorizer, ids)

    def require_documents(self, role: str) -> None:
        if any((self.labelled if role == LABELLED else self.input).documents.values()):
            return
        if found := self.counts.by_language(role):
            languages = [language for language, _ in found.most_common()]
            raise UserError(
                f"--{role} is in {listed(languages, 3)}, but the job covers "
                f"{joined(self.vocabulary.languages)}: {how_to_cover(languages)}"
            )
        needs = "both words and a label (a `label` column, or a sub-folder)" if role == LABELLED else "any words"
        raise UserError(f"no document in --{role} has {needs}: check the path and the column options")


class Corpus:
    """Batches whose statuses are settled. What it keeps on Spark is freed with `cleanup`."""

    def __init__(
        self,
        handles: RDD[tuple[int, BatchHandle]],
        text: TextSettings,
        cleanup: ExitStack,
        carried: CarriedColumns | None = None,
    ) -> None:
        self.spark, self.text, self.carried = handles.context, text, carried or CarriedColumns()
        self._handles = with_statuses(handles).persist(StorageLevel.MEMORY_AND_DISK)
        cleanup.callback(self._handles.unpersist)
        self._cleanup = cleanup

    def batches(self, role: str | None = None) -> RDD[Batch]:
        """Those of one role, or all. They are opened one at a time."""
        return self._handles.filter(lambda handle: role in (None, handle.role)).map(BatchHandle.open)

    def vectorize(self, rule: VocabularyRule, resources: Resources, phrases: Sequence[Phrase] = ()) -> VectorizedCorpus:
        """Counts the words, and fixes the vocabulary and the classes.

        With a lexicon, only its languages are kept, and those that the encoder knows. `phrases` need a lexicon, and add
        classes and terms.
        """
        text, encoder = replace(self.text, opening_bytes=0), resources.encoder
        names = [phrase.text for phrase in phrases]
        of_phrases = tuple(filter(encoder.knows, likely_languages(names, text))) if encoder else ()
        keywords = Analyses.of(phrases, text, tuple(dict.fromkeys(of_phrases + text.languages))) if phrases else None
        languages = text.languages if resources.lexicon and not encoder else None
        counts = count_corpus(self.batches(), text, languages, rule, keywords.keys if keywords else NO_KEYS)
        vocabulary, lexicon = counts.vocabulary, resources.lexicon.result() if resources.lexicon else None
        documents = counts.by_language()
        if encoder:
            vocabulary = vocabulary.in_languages({*text.languages, *of_phrases, *filter(encoder.knows, documents)})
        if lexicon:
            vocabulary = _filled(vocabulary, rule, documents, lexicon, encoder, text)
        if lexicon and keywords:
            keywords = keywords.best(vocabulary, lexicon)
            vocabulary = keywords.added_to(vocabulary)
        counts = replace(counts, vocabulary=vocabulary)
        classes = counts.classes([phrase.label for phrase in phrases])
        vectorizer = self._cleanup.enter_context(broadcast(self.spark, Vectorizer(vocabulary.index, classes)))

        def rows(role: str) -> CorpusRows:
            documents = counts.by_language(role)
            return CorpusRows(self.batches(role), {code: documents[code] for code in vocabulary.languages}, vectorizer)

        bridge = Bridge.of(lexicon, vocabulary, text, _reader_language(counts, keywords)) if lexicon else None
        return VectorizedCorpus(text, vocabulary, classes, rows(LABELLED), rows(INPUT), counts, bridge, keywords)


def _filled(
    vocabulary: Vocabulary,
    rule: VocabularyRule,
    documents: Counter[str],
    lexicon: Lexicon,
    encoder: Encoder | None,
    text: TextSettings,
) -> Vocabulary:
    """With the terms that later documents are likely to have, in the languages that have little text."""
    if encoder and rule.fill:
        wanted = [code for code in vocabulary.languages if documents[code] >= _FEW_DOCUMENTS and encoder.knows(code)]
        vocabulary = with_general_terms(vocabulary, wanted, text, min(rule.size, ENCODER_PARAMETERS.unseen_words))
    if rule.fill or (rule.fill_if_multilingual and not lexicon.is_bilingual):
        enough = _FEW_DOCUMENTS if lexicon.is_bilingual else _ENOUGH_AMONG_SEVERAL
        rare = [language for language in lexicon.languages if documents[language] < enough]
        vocabulary = with_translations(vocabulary, lexicon, rare, rule.size)
    return vocabulary


def _reader_language(counts: CorpusCounts, keywords: Analyses | None) -> str | None:
    """The labels' main language: that of most labelled documents, or else of the class names."""
    labelled = counts.by_language(LABELLED)
    main = max(counts.vocabulary.languages, key=labelled.__getitem__)
    if labelled[main]:
        return main
    return keywords.main_language(counts.vocabulary.languages) if keywords else None
