"""Counts and bounded samples of a run's results: all that the driver learns about single documents."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cltc_spark.maths.ranking import first_of_groups, ranks_in_groups
from cltc_spark.output.timeline import Timeline

EXAMPLES, REJECT_EXAMPLES = 6, 5
SAMPLE_SIZE = 3000
GOLD_SAMPLE_SIZE = 1000
MILLIONTHS = 1_000_000  # scores are summed as whole numbers, so that the order of the partitions plays no part


@dataclass(frozen=True)
class RunStats:
    """Sampled rows have the model's abridged results, `date`, `fingerprint` and `gold`, the gold label or null.

    Only `with_gold` may hold a copy of another document's text.
    """

    answer_column: str | None = None
    score_column: str | None = None
    results: Counter[tuple[Any, str]] = field(default_factory=Counter)  # by answer and language
    score_sums: Counter[tuple[Any, str]] = field(default_factory=Counter)  # likewise, in millionths
    labelled: Counter[str] = field(default_factory=Counter)  # by language
    timeline: Timeline = field(default_factory=Timeline)
    undated: int = 0  # results without a date
    superseded: int = 0
    rejects: Counter[str] = field(default_factory=Counter)  # by reason
    labelled_rejects: Counter[str] = field(default_factory=Counter)  # those of `rejects` that were given as labelled
    tally: Counter[Any] = field(default_factory=Counter)  # the model's own counts
    reject_examples: pa.Table | None = None  # a few for each reason
    highest: pa.Table | None = None  # by score, a few for each answer and language
    lowest: pa.Table | None = None
    sample: pa.Table | None = None
    picked: pa.Table | None = None  # those that were asked for by fingerprint
    with_gold: pa.Table | None = None  # taken in turn from each cell of the confusion matrix

    @property
    def documents(self) -> int:
        return self.results.total()

    def by_answer(self) -> Counter[Any]:
        return _totals(self.results, 0)

    def by_language(self) -> Counter[str]:
        return _totals(self.results, 1)

    def mean_score_by_answer(self) -> dict[Any, float]:
        return self._mean_scores(0)

    def mean_score_by_language(self) -> dict[str, float]:
        return self._mean_scores(1)

    def _mean_scores(self, side: int) -> dict[Any, float]:
        sums = _totals(self.score_sums, side)
        return {key: sums[key] / MILLIONTHS / count for key, count in _totals(self.results, side).items()}

    def merged(self, other: Self) -> Self:
        """The sum of the counts, with the samples cut back to their bounds."""
        highest, lowest, sample, rejects, with_gold = (
            _concatenated(getattr(self, name), getattr(other, name))
            for name in ("highest", "lowest", "sample", "reject_examples", "with_gold")
        )
        if highest is not None:
            groups = [self.answer_column, "lang"]
            highest = _examples(highest, groups, [(self.score_column, "descending"), ("fingerprint", "ascending")])
            lowest = _examples(lowest, groups, [(self.score_column, "ascending"), ("fingerprint", "ascending")])
        if sample is not None:
            sample = sample.take(np.argsort(np.asarray(sample["fingerprint"]))[:SAMPLE_SIZE])
        if rejects is not None:
            order = [("source", "ascending"), ("record", "ascending")]
            rejects = _examples(rejects, ["reason"], order, REJECT_EXAMPLES)
        if with_gold is not None:
            with_gold = _from_each_group(with_gold, ["gold", self.answer_column], GOLD_SAMPLE_SIZE)
        counts = ("results", "score_sums", "labelled", "undated", "superseded", "rejects", "labelled_rejects", "tally")
        return replace(
            self,
            **{name: getattr(self, name) + getattr(other, name) for name in counts},
            timeline=self.timeline.merged(other.timeline),
            reject_examples=rejects,
            highest=highest,
            lowest=lowest,
            sample=sample,
            picked=_concatenated(self.picked, other.picked),
            with_gold=with_gold,
        )


def _totals(counts: Counter[tuple[Any, str]], side: int) -> Counter[Any]:
    totals: Counter[Any] = Counter()
    for key, count in counts.items():
        totals[key[side]] += count
    return totals


def _concatenated(*tables: pa.Table | None) -> pa.Table | None:
    present = [table for table in tables if table is not None and table.num_rows]
    return pa.concat_tables(present) if present else None


def _examples(table: pa.Table, groups: list[Any], order: list[tuple[Any, str]], count: int = EXAMPLES) -> pa.Table:
    return table.take(first_of_groups(_sorted(table, groups, order), count, *_codes(table, groups)))


def _from_each_group(table: pa.Table, groups: list[Any], count: int) -> pa.Table:
    """The first row of every group, then the second of every group, and so on, up to `count` rows."""
    order = _sorted(table, groups, [("fingerprint", "ascending"), ("id", "ascending")])
    return table.take(order[np.argsort(ranks_in_groups(order, *_codes(table, groups)), kind="stable")[:count]])


def _sorted(table: pa.Table, groups: list[Any], order: list[tuple[Any, str]]) -> NDArray[Any]:
    return np.asarray(pc.sort_indices(table, [*((name, "ascending") for name in groups), *order]))


def _codes(table: pa.Table, columns: list[Any]) -> list[NDArray[Any]]:
    return [np.asarray(table[name].combine_chunks().dictionary_encode().indices) for name in columns]
