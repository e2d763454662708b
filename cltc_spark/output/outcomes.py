"""Where each record of a block ends: with an answer, rejected with a reason, or skipped."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cltc_spark.corpus.dataset import Encoder
from cltc_spark.ingest.manifests import LABELLED
from cltc_spark.ingest.parts import OpenPart, Verdict
from cltc_spark.models.protocol import Model
from cltc_spark.text.vocabulary import places_in

REPEATED_ID = "repeated id"
NO_WORDS = "no usable words"
NO_KNOWN_WORDS = "no words that the model knows"
OTHER_LANGUAGE = "language not covered: "
MOST_SCORES = 1_000_000  # documents × possible answers, at one time
_NONE = pa.scalar(None, pa.string())


@dataclass(frozen=True)
class Outcome:
    places: NDArray[np.intp]  # the records that have a result
    answers: pa.Table | None  # one row for each of those, if there is a model
    reasons: pa.ChunkedArray  # for every record; null unless it is rejected
    superseded: int


def answer_schema(model: Model) -> pa.Schema:
    return model.answer(Encoder(model.vocabulary.index).no_rows()).schema


def outcomes(whole: OpenPart, model: Model | None) -> Iterator[tuple[OpenPart, Outcome]]:
    """A block's records in order, in slices whose scores take bounded memory."""
    for opened in whole.slices(max(1, MOST_SCORES // model.width)) if model else [whole]:
        yield opened, _decide(opened, model)


def _decide(opened: OpenPart, model: Model | None) -> Outcome:
    """Labelled records get no answer, but are rejected by the same rules. Without a model, any text is kept."""
    present = opened.verdicts() != Verdict.SUPERSEDED
    reasons = reasons_to_reject(opened, model.vocabulary.languages if model else None)
    answers = None
    if model is not None:
        rows, places = Encoder(model.vocabulary.index).rows(opened, present & np.asarray(reasons.is_null()))
        if opened.part.role != LABELLED:
            answers = model.answer(rows, opened.ids().take(places) if opened.part.origins else None)
            if answers[model.answer_column].null_count:
                known = np.asarray(answers[model.answer_column].is_valid())
                answers, places = answers.filter(known), places[known]
        unknown = present.copy()
        unknown[places] = False
        reasons = with_reason(reasons, unknown, NO_KNOWN_WORDS)
    return Outcome(np.flatnonzero(present & np.asarray(reasons.is_null())), answers, reasons, int((~present).sum()))


def reasons_to_reject(opened: OpenPart, covered: tuple[str, ...] | None) -> pa.ChunkedArray:
    """Those that need no model. Given the languages that are covered, a record must have words in one of them."""
    verdicts, languages = opened.verdicts(), opened.block.records["lang"]
    reasons = with_reason(opened.faults(), verdicts == Verdict.REPEATED_ID, REPEATED_ID)
    if covered is None:
        return reasons
    present = verdicts != Verdict.SUPERSEDED
    uncovered = present & (places_in(covered, languages) < 0) & np.asarray(pc.not_equal(languages, "und"))
    reasons = with_reason(reasons, uncovered, pc.binary_join_element_wise(OTHER_LANGUAGE, languages, ""))
    return with_reason(reasons, present & (np.diff(opened.block.counts.indptr) == 0), NO_WORDS)


def with_reason(reasons: pa.ChunkedArray, where: NDArray[np.bool_], reason: Any) -> pa.ChunkedArray:
    """A record keeps the first reason that it was given."""
    return pc.coalesce(reasons, pc.if_else(where, reason, _NONE))
