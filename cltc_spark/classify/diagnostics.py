"""What a classifier's calibrated probabilities say about its results, without gold labels."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cltc_spark.classify.parameters import DefaultParameters
from cltc_spark.maths.arrays import Floats
from cltc_spark.output.record import HardPair, RunRecord
from cltc_spark.output.stats import MILLIONTHS

_SHOWN_PAIRS = 10


class Diagnostics(NamedTuple):
    expected_accuracy: float | None  # the mean confidence
    absent_classes: list[str]
    hard_pairs: list[HardPair]
    forced_strays: float | None = None

    def add_to(self, record: RunRecord) -> None:
        vars(record).update(self._asdict())


def tally_probabilities(probabilities: Floats, predicted: NDArray[np.intp], confidence: Floats) -> Counter[Any]:
    """One batch's sums for `diagnose`, in millionths. `probabilities` is documents × labels.

    For label indices a and b, over the documents that were given a:

        ("right", a)      Σ confidence, the expected number of them that are right
        ("rival", a, b)   Σ P(b|d), leaving out small probabilities
    """
    width = probabilities.shape[1]
    right = np.bincount(predicted, np.rint(confidence * MILLIONTHS))
    tally: Counter[Any] = Counter({("right", label): int(right[label]) for label in np.unique(predicted).tolist()})
    is_rival = (probabilities >= DefaultParameters.min_rival_probability) & (np.arange(width) != predicted[:, None])
    rows, rivals = np.nonzero(is_rival)
    pair_codes, pair_of_entry = np.unique(predicted[rows] * width + rivals, return_inverse=True)
    sums = np.bincount(pair_of_entry, np.rint(probabilities[rows, rivals] * MILLIONTHS))
    for code, total in zip(pair_codes.tolist(), sums.tolist(), strict=True):
        tally["rival", *divmod(code, width)] = int(total)
    return tally


def diagnose(tally: Counter[Any], sizes: Mapping[str, int], classes: Sequence[str]) -> Diagnostics:
    """`sizes` is the number of documents with each label, the other label included.

    A class is present if enough documents are expected to have it rightly, or if a reviewed document has it.
    """
    documents = sum(sizes.values())
    expected_right = np.array([tally["right", index] for index in range(len(classes) + 1)]) / MILLIONTHS
    min_share = min(DefaultParameters.absent_share, DefaultParameters.absent_share_of_mean / len(classes))
    min_right = max(DefaultParameters.absent_documents, documents * min_share)
    present = {index for index in range(len(classes)) if expected_right[index] >= min_right or tally["reviewed", index]}
    strays = tally["stray"] / MILLIONTHS / documents
    return Diagnostics(
        expected_accuracy=round(float(expected_right.sum()) / documents, 4),
        absent_classes=[name for index, name in enumerate(classes) if index not in present],
        hard_pairs=_hard_pairs(tally, sizes, classes, present),
        forced_strays=round(strays, 4) if strays >= DefaultParameters.notable_stray_share else None,
    )


def _hard_pairs(
    tally: Counter[Any], sizes: Mapping[str, int], classes: Sequence[str], present: set[int]
) -> list[HardPair]:
    """The pairs of present classes that overlap most.

    overlap(a, b) = (Σ P(b|d) over the documents given a + Σ P(a|d) over those given b) / the documents of both.
    """
    confusion: Counter[tuple[int, int]] = Counter()
    for key, total in tally.items():
        if key[0] == "rival" and present.issuperset(key[1:]):
            confusion[min(key[1:]), max(key[1:])] += total
    overlaps = {
        (classes[a], classes[b]): total / MILLIONTHS / (sizes[classes[a]] + sizes[classes[b]])
        for (a, b), total in confusion.items()
        if total >= DefaultParameters.hard_pair_documents * MILLIONTHS
    }
    hard = [pair for pair, overlap in overlaps.items() if overlap >= DefaultParameters.hard_pair_overlap]
    hard.sort(key=lambda pair: (-overlaps[pair], pair))
    return [{"labels": list(pair), "overlap": round(overlaps[pair], 4)} for pair in hard[:_SHOWN_PAIRS]]
