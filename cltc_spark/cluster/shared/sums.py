"""All that a pass learns about the clusters."""

from dataclasses import dataclass
from typing import Self

from cltc_spark.maths.arrays import Floats, Integers, cross_counts, group_sums
from cltc_spark.maths.rows import Rows


@dataclass(frozen=True)
class Tally:
    words: Floats  # clusters × words: the sum of the members' rows
    sizes: Integers  # languages × clusters

    @classmethod
    def of(cls, rows: Rows, cluster: Integers, languages: int, clusters: int) -> Self:
        sizes = cross_counts(rows.language, cluster, (languages, clusters))
        return cls(group_sums(rows.counts, cluster, clusters), sizes)
