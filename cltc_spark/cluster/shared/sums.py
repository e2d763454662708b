"""The sufficient statistics of a clustering, which a pass adds up over the batches."""

from dataclasses import dataclass
from typing import Self

from cltc_spark.maths.arrays import Floats, Integers, cross_counts, group_sums
from cltc_spark.maths.rows import Rows


@dataclass(frozen=True)
class ClusterSums:
    words: Floats  # clusters × words: the sum of the members' weighted rows
    sizes: Integers  # languages × clusters: the number of members

    @classmethod
    def of(cls, rows: Rows, labels: Integers, languages: int, clusters: int) -> Self:
        """`labels` has each row's cluster."""
        sizes = cross_counts(rows.language, labels, (languages, clusters))
        return cls(group_sums(rows.counts, labels, clusters), sizes)

    @property
    def clusters(self) -> int:
        return len(self.words)
