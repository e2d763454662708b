"""How well two partitions of the same documents agree."""

from typing import Any

from numpy.typing import NDArray
from scipy.special import comb


def adjusted_rand_index(table: NDArray[Any]) -> float:
    """(index − expected) / (maximum − expected), as in scikit-learn's `adjusted_rand_score`.

    `table` is the contingency table n_ij, with row sums a_i, column sums b_j and total n. Then index = Σ C(n_ij, 2),
    expected = Σ C(a_i, 2) × Σ C(b_j, 2) / C(n, 2), and maximum = (Σ C(a_i, 2) + Σ C(b_j, 2)) / 2.
    """
    index = comb(table, 2).sum()
    row_pairs = comb(table.sum(axis=1), 2).sum()
    column_pairs = comb(table.sum(axis=0), 2).sum()
    expected = row_pairs * column_pairs / max(1, comb(table.sum(), 2))
    maximum = (row_pairs + column_pairs) / 2
    return 1.0 if maximum == expected else float((index - expected) / (maximum - expected))
