"""What a classifier's own probabilities say about its results, without gold labels."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cltc_spark.maths.arrays import Floats
from cltc_spark.output.record import HardPair

# A class seems absent if the documents that are expected to have it rightly are fewer than ABSENT_DOCUMENTS, or are
# less than both ABSENT_SHARE of the input and ABSENT_OF_AVERAGE of an average class.
ABSENT_DOCUMENTS = 0.5
ABSENT_SHARE = 0.002
ABSENT_OF_AVERAGE = 0.05

# Two classes overlap by (Σ P(b|d) over the documents labelled a + Σ P(a|d) over those labelled b) / their documents.
HARD_OVERLAP = 0.1
HARD_DOCUMENTS = 2  # the least for the sum, so that one doubtful document makes no pair
RIVAL_PROBABILITY = 0.1  # a smaller one is left out of the sum, which keeps the tally sparse
MOST_PAIRS = 10

_UNIT = 1_000_000  # probabilities are summed as whole millionths, so that the order of the partitions plays no part


class Diagnostics(NamedTuple):
    expected_accuracy: float | None
    absent_classes: list[str]
    hard_pairs: list[HardPair]


def tally_probabilities(probabilities: Floats, chosen: NDArray[np.intp], confidence: Floats) -> Counter[Any]:
    """Keys, with places among the labels: ("right", label) and ("rival", label, other label)."""
    width = probabilities.shape[1]
    right = np.bincount(chosen, np.rint(confidence * _UNIT))
    tally: Counter[Any] = Counter({("right", label): int(right[label]) for label in np.unique(chosen).tolist()})
    rows, rivals = np.nonzero((probabilities >= RIVAL_PROBABILITY) & (np.arange(width) != chosen[:, None]))
    pairs, pair = np.unique(chosen[rows] * width + rivals, return_inverse=True)
    sums = np.bincount(pair, np.rint(probabilities[rows, rivals] * _UNIT))
    for code, total in zip(pairs.tolist(), sums.tolist(), strict=True):
        tally["rival", *divmod(code, width)] = int(total)
    return tally


def diagnose(tally: Counter[Any], sizes: Mapping[str, int], classes: Sequence[str]) -> Diagnostics:
    """`sizes` are the results by label, those of the other label included."""
    documents = sum(sizes.values())
    right = np.array([tally["right", place] for place in range(len(classes) + 1)]) / _UNIT
    least = max(ABSENT_DOCUMENTS, documents * min(ABSENT_SHARE, ABSENT_OF_AVERAGE / len(classes)))
    present = {place for place in range(len(classes)) if right[place] >= least or tally["reviewed", place]}
    shared: Counter[tuple[int, int]] = Counter()
    for key, total in tally.items():
        if key[0] == "rival" and present.issuperset(key[1:]):
            shared[min(key[1:]), max(key[1:])] += total
    overlaps = {
        (classes[a], classes[b]): total / _UNIT / (sizes[classes[a]] + sizes[classes[b]])
        for (a, b), total in shared.items()
        if total >= HARD_DOCUMENTS * _UNIT
    }
    hard = sorted((pair for pair in overlaps if overlaps[pair] >= HARD_OVERLAP), key=lambda p: (-overlaps[p], p))
    return Diagnostics(
        expected_accuracy=round(float(right.sum()) / documents, 4),
        absent_classes=[name for place, name in enumerate(classes) if place not in present],
        hard_pairs=[{"labels": list(pair), "overlap": round(overlaps[pair], 4)} for pair in hard[:MOST_PAIRS]],
    )
