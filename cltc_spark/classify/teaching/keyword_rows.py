"""Class names and keywords as rows for the method, and those of them that match nothing."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from cltc_spark.bridge.bridge import Bridge
from cltc_spark.corpus.corpus import VectorizedCorpus
from cltc_spark.errors import UserError
from cltc_spark.maths.rows import Rows
from cltc_spark.models.summary import UnmatchedKeyword
from cltc_spark.phrases import listed, plural
from cltc_spark.text.labels import label_key

_SHOWN = 20


class Keywords(NamedTuple):
    rows: Rows  # one for each phrase that has words
    unmatched: list[UnmatchedKeyword]

    @property
    def notes(self) -> list[str]:
        if not self.unmatched:
            return []
        named = listed([f"{one['keyword']} ({one['label']})" for one in self.unmatched], _SHOWN)
        rest = "; run.json lists them all" if len(self.unmatched) > _SHOWN else ""
        return [f"nothing in the documents matches {plural(len(self.unmatched), 'keyword')}: {named}{rest}"]


def keyword_rows(corpus: VectorizedCorpus, bridge: Bridge, reviewed_classes: Collection[int]) -> Keywords:
    """A phrase matches if one of its terms is in a document, or is linked to a term that is."""
    if corpus.keywords is None:
        return Keywords(corpus.input.no_rows(), [])
    rows, phrases = corpus.keywords.rows(corpus.vocabulary, corpus.classes), corpus.keywords.phrases
    has_match = rows.counts @ bridge.has_match() > 0
    # An encoder can compare a name with any document that it reads, so the class may simply be absent.
    has_vector = bridge.has_vector()
    can_teach = has_match | ((rows.counts @ has_vector > 0) & corpus.vocabulary.documents[has_vector].any())
    _require_examples(corpus, {*rows.label[can_teach].tolist(), *reviewed_classes})
    unmatched: list[UnmatchedKeyword] = [
        {"label": phrase.label, "keyword": phrase.text}
        for phrase, matches in zip(phrases, has_match, strict=True)
        if phrase.is_keyword and not matches
    ]
    has_words = np.diff(rows.counts.indptr) > 0
    return Keywords(rows[has_words], unmatched)


def _require_examples(corpus: VectorizedCorpus, matched_classes: set[int]) -> None:
    """Each class must be among `matched_classes`, or have labelled documents."""
    labelled = set(map(label_key, corpus.counts.classes()))
    lacking = [
        name
        for index, name in enumerate(corpus.classes)
        if index not in matched_classes and label_key(name) not in labelled
    ]
    if lacking:
        raise UserError(
            f"nothing in the documents matches the name or a keyword of {listed(list(map(repr, lacking)))} in "
            "--classes: add keywords in everyday words, a --glossary or labelled documents, or remove the class"
        )
