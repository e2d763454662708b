"""Where each record of a batch ends: accepted, rejected with a reason, or skipped for a later capture."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cltc_spark.corpus.batch import NO_REASON, STATUS_REASONS, Batch, Status
from cltc_spark.corpus.coverage import NOT_COVERED
from cltc_spark.corpus.vectorizer import Vectorizer
from cltc_spark.ingest.roles import LABELLED
from cltc_spark.models.protocol import Model
from cltc_spark.text.vocabulary import places_in

NO_KNOWN_WORDS = "no words that the model knows"
MOST_SCORES = 1_000_000  # documents × possible answers, at one time


@dataclass(frozen=True)
class Outcome:
    batch: Batch
    reasons: pa.ChunkedArray  # for every record; null unless it is rejected
    answers: pa.Table | None = None  # one row for each accepted record, if a model answered

    @functools.cached_property
    def is_accepted(self) -> NDArray[np.bool_]:
        return np.asarray(np.asarray(self.reasons.is_null()) & ~self.batch.having(Status.SUPERSEDED))

    @property
    def accepted(self) -> NDArray[np.intp]:
        """Their places in the batch."""
        return np.flatnonzero(self.is_accepted)

    def rejecting(self, chosen: NDArray[np.bool_], reason: Any) -> Self:
        """Only accepted records are affected, so a record keeps its first reason."""
        if not chosen.any():
            return self
        return replace(
            self, reasons=pc.coalesce(self.reasons, pc.if_else(chosen & self.is_accepted, reason, NO_REASON))
        )


def screen(batch: Batch, languages: tuple[str, ...] | None) -> Outcome:
    """Rejects what no model could use. Given `languages`, a record must have words in one of them."""
    outcome = Outcome(batch, batch.records["reason"]).rejecting(
        batch.having(Status.REPEATED_ID), STATUS_REASONS[Status.REPEATED_ID]
    )
    if languages is None:
        return outcome
    found = batch.records["lang"]
    is_uncovered = (places_in(languages, found) < 0) & np.asarray(pc.not_equal(found, "und"))
    outcome = outcome.rejecting(is_uncovered, pc.binary_join_element_wise(NOT_COVERED, found, ""))
    return outcome.rejecting(~batch.has_words, STATUS_REASONS[Status.NO_WORDS])


def outcomes(batch: Batch, model: Model | None) -> Iterator[Outcome]:
    """The batch in slices whose scores take bounded memory. Without a model, any text is accepted."""
    if model is None:
        yield screen(batch, None)
    else:
        yield from (_answered(part, model) for part in batch.slices(max(1, MOST_SCORES // model.width)))


def answer_schema(model: Model) -> pa.Schema:
    return model.answer(Vectorizer(model.vocabulary.index).no_rows()).schema


def answers_by_row(batch: Batch, model: Model) -> Iterator[pa.Table]:
    """Tables of `row_schema` that together have a row for each record, with null answers for a reject."""
    for outcome in outcomes(batch, model):
        answers = outcome.answers
        assert answers is not None
        if len(answers) < len(outcome.batch):
            answers = answers.take(pa.array(np.cumsum(outcome.is_accepted) - 1, mask=~outcome.is_accepted))
        yield answers.append_column("lang", outcome.batch.records["lang"]).append_column("reason", outcome.reasons)


def row_schema(model: Model) -> pa.Schema:
    return pa.schema([*answer_schema(model), ("lang", pa.string()), ("reason", pa.string())])


def _answered(batch: Batch, model: Model) -> Outcome:
    """Labelled records get no answer, but are rejected by the same rules."""
    outcome, answers = screen(batch, model.vocabulary.languages), None
    vectorizer = Vectorizer(model.vocabulary.index, across_languages=model.text.repairs)
    rows, known = vectorizer.rows(batch, outcome.is_accepted)
    if batch.role != LABELLED:
        answers = model.answer(rows, batch.records["id"].take(known))
        if answers[model.answer_column].null_count:
            has_answer = np.asarray(answers[model.answer_column].is_valid())
            answers, known = answers.filter(has_answer), known[has_answer]
    is_unknown = np.ones(len(batch), bool)
    is_unknown[known] = False
    return replace(outcome.rejecting(is_unknown, NO_KNOWN_WORDS), answers=answers)
