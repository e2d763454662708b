"""Which of a run's documents are exported."""

import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc

from cltc_spark.errors import UserError
from cltc_spark.export.stored_table import StoredTable
from cltc_spark.output.record import ANSWER_COLUMNS, RunRecord
from cltc_spark.phrases import listed
from cltc_spark.settings import ExportJob, flag
from cltc_spark.text.labels import label_key

_FILTERS = ("label", "lang", "min_confidence", "max_confidence")

Counts = Counter[tuple[str | None, str]]  # documents by label or cluster id, and language


@dataclass(frozen=True)
class Selection:
    options: ExportJob
    answer: str  # the column of the label or the cluster
    scores: tuple[str, ...]  # the column of the confidence or the similarity, if there is one
    answers: list[str]  # all that the run could give, also those that no document got

    @classmethod
    def of(cls, options: ExportJob, record: RunRecord, table: StoredTable) -> Self:
        answer, *scores = ANSWER_COLUMNS.get(record.table, ("label",))
        if record.table != "predictions" and (options.min_confidence, options.max_confidence) != (None, None):
            raise UserError("only a classification has a confidence: drop --min-confidence and --max-confidence")
        answers = _possible_answers(record, table)
        ids = {label_key(name): one for one, name in record.topic_names.items() if name not in answers}
        options = replace(options, label=tuple(ids.get(label_key(label), label) for label in options.label))
        require_among("--label", options.label, answers)
        require_among("--lang", options.lang, [*record.languages])
        return cls(options, answer, tuple(scores), answers)

    @property
    def columns(self) -> list[str]:
        """Those that `apply` needs."""
        return [self.answer, *self.scores, "lang"]

    @property
    def as_options(self) -> str:
        """The filters as a command spells them. Empty if there are none."""
        words = []
        for name in _FILTERS:
            if (value := getattr(self.options, name)) not in (None, ()):
                words += [flag(name), *(value if isinstance(value, tuple) else [str(value)])]
        return shlex.join(words)

    def apply(self, rows: pa.Table) -> pa.Table:
        options = self.options
        if wanted := set(map(label_key, options.label)):
            answers = pa.array([answer for answer in self.answers if label_key(answer) in wanted], pa.string())
            rows = rows.filter(pc.is_in(rows[self.answer].cast(pa.string()), answers))
        if options.lang:
            rows = rows.filter(pc.is_in(rows["lang"], pa.array(map(label_key, options.lang), pa.string())))
        if options.min_confidence is not None:
            rows = rows.filter(pc.greater_equal(rows["confidence"], options.min_confidence))
        if options.max_confidence is not None:
            rows = rows.filter(pc.less_equal(rows["confidence"], options.max_confidence))
        return rows

    def count(self, table: StoredTable) -> Counts:
        counts: Counts = Counter()
        for rows in map(self.apply, table.batches(self.columns)):
            pairs = pa.table({"answer": rows[self.answer].cast(pa.string()), "lang": rows["lang"]})
            for group in pairs.group_by(pairs.column_names).aggregate([([], "count_all")]).to_pylist():
                counts[group["answer"], group["lang"]] += group["count_all"]
        return counts


def require_among(option: str, given: Sequence[str], known: Sequence[str]) -> None:
    if unknown := set(map(label_key, given)) - set(map(label_key, known)):
        raise UserError(f"{option} {min(unknown)} is not in the run: it has {listed(known, 20) or 'none'}")


def _possible_answers(record: RunRecord, table: StoredTable) -> list[str]:
    if record.table == "assignments":
        return sorted({*record.topic_names, *record.answers}, key=int)
    if record.table == "predictions":
        return sorted(label for label, _ in next(table.batches(["probabilities"]))[0][0].as_py())
    return sorted({label for rows in table.batches(["label"]) for label in rows[0].drop_null().unique().to_pylist()})
