"""Counts and bounded samples of a run's results: all that the driver learns about single documents."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cltc_spark.maths.ranking import first_of_groups

EXAMPLES = 5
SAMPLE_SIZE = 3000


@dataclass(frozen=True)
class RunStats:
    """Sampled rows have the model's abridged results, `date` and `fingerprint`, and are never copies."""

    answer_column: str | None = None
    score_column: str | None = None
    results: Counter[tuple[Any, str]] = field(default_factory=Counter)  # by answer and language
    labelled: Counter[str] = field(default_factory=Counter)  # by language
    undated: int = 0  # results without a date
    superseded: int = 0
    rejects: Counter[str] = field(default_factory=Counter)
    tally: Counter[Any] = field(default_factory=Counter)  # the model's own counts
    reject_examples: pa.Table | None = None  # a few for each reason
    highest: pa.Table | None = None  # by score, a few for each answer and language
    lowest: pa.Table | None = None
    sample: pa.Table | None = None
    picked: pa.Table | None = None  # those that were asked for by fingerprint

    @property
    def documents(self) -> int:
        return self.results.total()

    def by_answer(self) -> Counter[Any]:
        return self._totals(0)

    def by_language(self) -> Counter[str]:
        return self._totals(1)

    def _totals(self, side: int) -> Counter[Any]:
        totals: Counter[Any] = Counter()
        for key, count in self.results.items():
            totals[key[side]] += count
        return totals

    def merged(self, other: Self) -> Self:
        """The sum of the counts, with the samples cut back to their bounds."""
        highest, lowest, sample, rejects = (
            _concatenated(getattr(self, name), getattr(other, name))
            for name in ("highest", "lowest", "sample", "reject_examples")
        )
        if highest is not None:
            groups = [self.answer_column, "lang"]
            highest = _examples(highest, groups, [(self.score_column, "descending"), ("fingerprint", "ascending")])
            lowest = _examples(lowest, groups, [(self.score_column, "ascending"), ("fingerprint", "ascending")])
        if sample is not None:
            sample = sample.take(np.argsort(np.asarray(sample["fingerprint"]))[:SAMPLE_SIZE])
        if rejects is not None:
            rejects = _examples(rejects, ["reason"], [("source", "ascending"), ("record", "ascending")])
        return type(self)(
            self.answer_column,
            self.score_column,
            self.results + other.results,
            self.labelled + other.labelled,
            self.undated + other.undated,
            self.superseded + other.superseded,
            self.rejects + other.rejects,
            self.tally + other.tally,
            rejects,
            highest,
            lowest,
            sample,
            _concatenated(self.picked, other.picked),
        )


def _concatenated(*tables: pa.Table | None) -> pa.Table | None:
    present = [table for table in tables if table is not None and table.num_rows]
    return pa.concat_tables(present) if present else None


def _examples(table: pa.Table, groups: list[Any], order: list[tuple[Any, str]]) -> pa.Table:
    ranked = np.asarray(pc.sort_indices(table, [*((name, "ascending") for name in groups), *order]))
    codes = (np.asarray(table[name].combine_chunks().dictionary_encode().indices) for name in groups)
    return table.take(first_of_groups(ranked, EXAMPLES, *codes))
