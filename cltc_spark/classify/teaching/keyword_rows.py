"""Class names and keywords as rows for the method, and those of them that match nothing."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from cltc_spark.corpus.corpus import EncodedCorpus
from cltc_spark.errors import UserError
from cltc_spark.lexicon.translation import Translation
from cltc_spark.maths.rows import Rows
from cltc_spark.models.summary import UnmatchedKeyword
from cltc_spark.phrases import listed, plural
from cltc_spark.text.normalise import label_key

_SHOWN = 20


class Keywords(NamedTuple):
    rows: Rows  # one for each phrase that has words
    unmatched: list[UnmatchedKeyword]

    @property
    def notes(self) -> list[str]:
        if not self.unmatched:
            return []
        named = listed([f"{one['keyword']} ({one['label']})" for one in self.unmatched], _SHOWN)
        rest = "; run.json lists them all" * (len(self.unmatched) > _SHOWN)
        return [f"nothing in the documents matches {plural(len(self.unmatched), 'keyword')}: {named}{rest}"]


def keyword_rows(corpus: EncodedCorpus, translation: Translation, reviewed_classes: Collection[int]) -> Keywords:
    """A phrase matches if one of its terms is in a document, or is linked to a term that is."""
    if corpus.keywords is None:
        return Keywords(corpus.input.no_rows(), [])
    rows, phrases = corpus.keywords.rows(corpus.vocabulary, corpus.classes), corpus.keywords.phrases
    seen = (corpus.vocabulary.documents > 0).astype(np.float32)
    matches = rows.counts @ (seen + translation.weights @ seen + seen @ translation.weights) > 0
    taught = {*rows.label[matches].tolist(), *reviewed_classes}
    labelled = set(map(label_key, corpus.counts.classes()))
    taught.update(place for place, name in enumerate(corpus.classes) if label_key(name) in labelled)
    if untaught := [name for place, name in enumerate(corpus.classes) if place not in taught]:
        raise UserError(
            f"nothing in the documents matches the name or a keyword of {listed(list(map(repr, untaught)))} in "
            "--classes: add keywords in everyday words, a --glossary or labelled documents, or remove the class"
        )
    unmatched = [phrase for phrase, match in zip(phrases, matches, strict=True) if phrase.is_keyword and not match]
    return Keywords(
        rows[np.diff(rows.counts.indptr) > 0], [{"label": one.label, "keyword": one.text} for one in unmatched]
    )
