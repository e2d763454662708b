"""The bounded sample that every trial draws on: the same documents in every run, with any partitioning."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from cltc_spark.bridge.lexicon.features import WordFeatures
from cltc_spark.bridge.lexicon.translation import Translation
from cltc_spark.corpus.batch import Batch, Status
from cltc_spark.corpus.corpus import Corpus
from cltc_spark.corpus.vectorizer import Vectorizer
from cltc_spark.engine.jobs import broadcast, tree_reduce
from cltc_spark.errors import UserError
from cltc_spark.experiment.classes import FEWEST_DOCUMENTS
from cltc_spark.ingest.roles import INPUT, LABELLED
from cltc_spark.maths.ranking import first_of_groups
from cltc_spark.maths.rows import Rows
from cltc_spark.output.outcomes import screen
from cltc_spark.text.tokens import hash_of


@dataclass(frozen=True)
class Documents(Rows):
    id: NDArray[np.uint64]  # a hash

    @property
    def story(self) -> NDArray[np.uint64]:
        """Shared by a document and its translation, which are sampled together and never split."""
        return np.where(self.pair != 0, self.pair, self.fingerprint)

    def first(self, per_language: int) -> Self:
        """As `sample`, but by story."""
        order = np.lexsort((self.id, self.fingerprint, self.story, self.language))
        return self[first_of_groups(order, per_language, self.language)]


@dataclass(frozen=True)
class Sample:
    documents: Documents
    classes: tuple[str, ...]
    translation: Translation
    features: WordFeatures
    supplied: Documents  # the user's translations
    supplied_place: NDArray[np.intp]  # for each document, the place of its translation in `supplied`, or -1

    @property
    def languages(self) -> tuple[str, ...]:
        return self.translation.vocabulary.languages

    def count(self, chosen: NDArray[np.bool_] | slice = slice(None)) -> dict[str, int]:
        """Documents by language."""
        counts = np.bincount(self.documents.language[chosen], minlength=len(self.languages))
        return dict(zip(self.languages, counts.tolist(), strict=True))


def draw_sample(
    corpus: Corpus, translation: Translation, features: WordFeatures, classes: tuple[str, ...], per_language: int
) -> Sample:
    vectorizer = Vectorizer(translation.vocabulary.index, classes)
    with broadcast(corpus.spark, vectorizer) as sent:
        documents = tree_reduce(
            corpus.batches(LABELLED).map(lambda batch: _labelled(batch, sent.value).first(per_language)),
            lambda *both: Documents.stack(both).first(per_language),
        )
        _require_every_class(documents, vectorizer, per_language)
        ids, pairs = documents.id, documents.pair[documents.pair != 0]
        found = corpus.batches(INPUT).map(lambda batch: _translations(batch, sent.value, ids, pairs))
        supplied = Documents.stack([documents[:0], *found.collect()])
    supplied = supplied[np.argsort(supplied.id)]
    return Sample(documents, classes, translation, features, supplied, matches(documents, supplied))


def matches(documents: Documents, supplied: Documents) -> NDArray[np.intp]:
    """A translation is in the other language, and has the document's id or else its pair_id."""

    def keys(rows: Documents, names: NDArray[np.uint64], *, other: bool) -> list[tuple[int, int]]:
        return list(zip((1 - rows.language if other else rows.language).tolist(), names.tolist(), strict=True))

    by_id = {key: place for place, key in enumerate(keys(supplied, supplied.id, other=True))}
    by_pair = {key: place for place, key in enumerate(keys(supplied, supplied.pair, other=True)) if key[1]}
    wanted = zip(keys(documents, documents.id, other=False), keys(documents, documents.pair, other=False), strict=True)
    return np.array([by_id.get(name, by_pair.get(pair, -1)) for name, pair in wanted], np.intp)


def _labelled(batch: Batch, vectorizer: Vectorizer) -> Documents:
    documents = _vectorized(batch, vectorizer, batch.having(Status.ORIGINAL))
    return documents[documents.label >= 0]


def _translations(
    batch: Batch, vectorizer: Vectorizer, ids: NDArray[np.uint64], pairs: NDArray[np.uint64]
) -> Documents:
    documents = _vectorized(batch, vectorizer, screen(batch, vectorizer.index.languages).is_accepted)
    return documents[np.isin(documents.id, ids) | np.isin(documents.pair, pairs)]


def _vectorized(batch: Batch, vectorizer: Vectorizer, chosen: NDArray[np.bool_]) -> Documents:
    rows, places = vectorizer.rows(batch, chosen)
    ids = [hash_of("id", name) for name in batch.records["id"].take(places).to_pylist()]
    return Documents(**vars(rows), id=np.array(ids, np.uint64))


def _require_every_class(documents: Documents, vectorizer: Vectorizer, per_language: int) -> None:
    for place, language in enumerate(vectorizer.index.languages):
        own = documents[documents.language == place]
        for label, name in enumerate(vectorizer.classes):
            if (stories := len(np.unique(own.story[own.label == label]))) < FEWEST_DOCUMENTS:
                mend = "raise --sample-size" if len(own) == per_language else "check pair_id and --vocabulary-size"
                raise UserError(
                    f"too few documents for a 25/75 split: the sample has {stories} of {name!r} in {language}, "
                    f"and needs {FEWEST_DOCUMENTS}: {mend}"
                )
