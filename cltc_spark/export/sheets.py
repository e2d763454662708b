"""The tables of an export, in their order and with their columns, whatever the format of the file."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import pyarrow as pa

from cltc_spark.export import ordering
from cltc_spark.export.columns import Column, presented
from cltc_spark.export.selection import Selection
from cltc_spark.export.stored_table import StoredTable


@dataclass
class Sheet:
    columns: Sequence[Column]
    rows: int
    table: StoredTable
    order: ordering.Order  # ends with columns that no two rows share, so the partitions leave no trace
    select: Callable[[pa.Table], pa.Table] = lambda rows: rows
    selected_by: Sequence[str] = ()  # the columns that `select` needs
    _handled: int = 0  # rows: each counts once when it is read, and once when it is handed on

    @classmethod
    def of_documents(cls, columns: Sequence[Column], rows: int, table: StoredTable, selection: Selection) -> Self:
        """By label or cluster, and within each the surest or most typical first."""
        scores = [(name, "descending") for name in selection.scores]
        order = [(selection.answer, "ascending"), *scores, ("id", "ascending")]
        return cls(columns, rows, table, order, selection.apply, selection.columns)

    @classmethod
    def of_rejects(cls, columns: Sequence[Column], table: StoredTable) -> Self:
        order = [(name, "ascending") for name in ("role", "reason", "source", "record", "id")]
        return cls(columns, table.rows, table, order)

    @property
    def is_sorted(self) -> bool:
        return self.rows <= ordering.MOST_SORTED_ROWS

    def progress(self) -> tuple[int, int]:
        return self._handled // 2, max(1, self.rows)

    def batches(self) -> Iterator[pa.Table]:
        """The rows, as the file shows them."""
        selected = (rows for rows in map(self.select, self.table.batches()) if len(rows))
        shown = self._counted(presented(self.columns, rows) for rows in selected)
        return self._counted(self._sorted(shown) if self.rows and self.is_sorted else shown)

    def _counted(self, batches: Iterator[pa.Table]) -> Iterator[pa.Table]:
        for rows in batches:
            yield rows
            self._handled += len(rows)

    def _sorted(self, shown: Iterator[pa.Table]) -> Iterator[pa.Table]:
        names = [name for name, _ in self.order]
        batches = self.table.batches([*{*names, *self.selected_by}])
        ranks = ordering.ranks_of((self.select(rows).select(names) for rows in batches), self.order)
        return ordering.in_order(shown, ranks, self.table.size * self.rows // self.table.rows)
