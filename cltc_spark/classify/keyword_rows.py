"""Class names and keywords as rows for the method, and those of them that match nothing."""

from collections.abc import Collection
from typing import Any

import numpy as np

from cltc_spark.corpus.corpus import Training
from cltc_spark.errors import UserError
from cltc_spark.lexicon.translation import Translation
from cltc_spark.maths.rows import Rows
from cltc_spark.phrases import listed, plural
from cltc_spark.text.normalise import label_key

_SHOWN = 20


def keyword_rows(
    training: Training, translation: Translation, reviewed_classes: Collection[int]
) -> tuple[Rows, dict[str, Any]]:
    """A row for each phrase that has words, and facts for `run.json`.

    A phrase matches if one of its terms is in a document, or is linked to a term that is.
    """
    if training.keywords is None:
        return training.input.no_rows(), {}
    rows, phrases = training.keywords.rows(training.vocabulary, training.classes), training.keywords.phrases
    seen = (training.vocabulary.documents > 0).astype(np.float32)
    matches = rows.counts @ (seen + translation.weights @ seen + seen @ translation.weights) > 0
    taught = {*rows.label[matches].tolist(), *reviewed_classes}
    labelled = set(map(label_key, training.census.classes()))
    taught.update(place for place, name in enumerate(training.classes) if label_key(name) in labelled)
    if untaught := [name for place, name in enumerate(training.classes) if place not in taught]:
        raise UserError(
            f"nothing in the documents matches the name or a keyword of {listed(list(map(repr, untaught)))} in "
            "--classes: add keywords in everyday words, a --glossary or labelled documents, or remove the class"
        )
    unmatched = [phrase for phrase, match in zip(phrases, matches, strict=True) if phrase.is_keyword and not match]
    facts: dict[str, Any] = {"unmatched_keywords": [{"label": one.label, "keyword": one.text} for one in unmatched]}
    if unmatched:
        named = listed([f"{phrase.text} ({phrase.label})" for phrase in unmatched], _SHOWN)
        rest = "; run.json lists them all" * (len(unmatched) > _SHOWN)
        facts["notes"] = [f"nothing in the documents matches {plural(len(unmatched), 'keyword')}: {named}{rest}"]
    return rows[np.diff(rows.counts.indptr) > 0], facts
