"""How batches are divided among Spark's partitions."""

import math
from collections.abc import Sequence

_PARTITION_BYTES = 256 << 20


def partition_count(total_bytes: int, batches: int, cores: int) -> int:
    """A multiple of the cores. Few are best, as each partition returns statistics of its own in every pass."""
    per_core = math.ceil(total_bytes / (cores * _PARTITION_BYTES))
    return max(1, min(cores * per_core, batches))


def partitions_by_size(sizes: Sequence[int], partitions: int) -> list[int]:
    """Cuts the batches, laid end to end, into equal parts. A batch goes to the part that holds its middle."""
    total, start, chosen = sum(sizes), 0, []
    for size in sizes:
        middle = start + size / 2
        chosen.append(int(middle * partitions / total))
        start += size
    return chosen
