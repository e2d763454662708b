"""A segmented corpus on Spark: what the methods train on, whether it came from files or from a DataFrame."""

from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import dataclass, replace

from pyspark import StorageLevel

from cltc_spark.corpus.counts import NO_KEYS, CorpusCounts, count_corpus
from cltc_spark.corpus.dataset import CorpusRows, Encoder
from cltc_spark.corpus.duplicates import with_verdicts
from cltc_spark.corpus.keywords import Analyses, Phrase
from cltc_spark.corpus.lookup import Found, find_documents
from cltc_spark.engine.jobs import broadcast
from cltc_spark.errors import UserError
from cltc_spark.ingest.manifests import INPUT, LABELLED
from cltc_spark.ingest.parts import Placed
from cltc_spark.lexicon.filling import with_translations
from cltc_spark.lexicon.lexicon import Lexicon
from cltc_spark.lexicon.translation import Translation
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.vocabulary import Vocabulary, VocabularyRule

_STRAY_DOCUMENTS, _STRAY_SHARE = 5, 0.05


@dataclass(frozen=True)
class EncodedCorpus:
    """A corpus in one vocabulary."""

    text: TextSettings
    vocabulary: Vocabulary
    classes: tuple[str, ...]
    labelled: CorpusRows
    input: CorpusRows
    counts: CorpusCounts
    lexicon: Lexicon | None
    translation: Translation | None
    keywords: Analyses | None = None  # of the classes that were given by name

    @property
    def needs_lexicon(self) -> bool:
        """Whether more than stray input is outside the main language: that of the labels, if there are any."""
        main = self.labelled.documents if any(self.labelled.documents.values()) else self.input.documents
        total = sum(self.input.documents.values())
        outside = total - self.input.documents[max(main, key=main.__getitem__)]
        return outside > total / 2 or outside >= max(_STRAY_DOCUMENTS, _STRAY_SHARE * total)

    def find(self, ids: Sequence[str]) -> Found:
        return find_documents(self.input.parts, self.input.encoder, ids)

    def require_documents(self, role: str) -> None:
        if any((self.labelled if role == LABELLED else self.input).documents.values()):
            return
        if found := self.counts.documents(role):
            raise UserError(
                f"--{role} is in {', '.join(language for language, _ in found.most_common(3))}, but the lexicon "
                f"covers {' and '.join(self.vocabulary.languages)}: give a --lexicon for its language"
            )
        needs = "both words and a label (a `label` column, or a sub-folder)" if role == LABELLED else "any words"
        raise UserError(f"no document in --{role} has {needs}: check the path and the column options")


class Corpus:
    def __init__(self, placed: Placed, text: TextSettings, cleanup: ExitStack) -> None:
        """What it keeps on Spark is freed with `cleanup`."""
        self.text = text
        self.parts = with_verdicts(placed).persist(StorageLevel.MEMORY_AND_DISK)
        cleanup.callback(self.parts.unpersist)
        self._cleanup = cleanup

    def prepare(
        self, rule: VocabularyRule, lexicon: Future[Lexicon] | None, phrases: Sequence[Phrase] = ()
    ) -> EncodedCorpus:
        """With a lexicon, only its two languages are kept. `phrases` need one, and add classes and terms."""
        keywords = Analyses.of(phrases, self.text) if phrases else None
        spared = keywords.keys if keywords else NO_KEYS
        counts = count_corpus(self.parts, self.text, self.text.languages if lexicon else None, rule, spared)
        if lexicon and rule.fill_from_lexicon:
            documents = counts.documents()
            rarer = min(self.text.languages, key=documents.__getitem__)
            if documents[rarer] < _STRAY_DOCUMENTS:
                filled = with_translations(counts.vocabulary, lexicon.result(), rarer, rule.size)
                counts = replace(counts, vocabulary=filled)
        if lexicon and keywords:
            keywords = keywords.best(counts.vocabulary, lexicon.result())
            counts = replace(counts, vocabulary=keywords.added_to(counts.vocabulary))
        classes = counts.classes([phrase.label for phrase in phrases])
        encoder = self._cleanup.enter_context(broadcast(self.parts.context, Encoder(counts.vocabulary.index, classes)))
        labelled, unlabelled = (CorpusRows(self.parts, counts, encoder, role) for role in (LABELLED, INPUT))
        built = lexicon.result() if lexicon else None
        translation = Translation.between(built, counts.vocabulary) if built else None
        return EncodedCorpus(
            self.text, counts.vocabulary, classes, labelled, unlabelled, counts, built, translation, keywords
        )
