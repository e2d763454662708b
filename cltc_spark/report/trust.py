"""How far a run can be trusted, in one sentence, from its record alone. The page and the summary both give it."""

import math
from typing import Literal, NamedTuple

from cltc_spark.output.record import RunRecord

Level = Literal["good", "fair", "poor", "unknown"]

# The levels are set by judgement: up to one wrong label in ten, and up to three in ten.
_GOOD, _FAIR = 0.9, 0.7
_FEWEST_GOLD = 30  # with fewer documents, the interval is wider than a level
_Z = 1.96  # of a 95% interval
_MEASURED: dict[Level, str] = {
    "good": "The labels are fit for use: about nine in ten or more are right",
    "fair": "Most labels are right, but check those that matter",
    "poor": "Do not rely on these labels yet",
}
_ESTIMATED: dict[Level, str] = {
    "good": "The labels look sound, but nothing has checked them",
    "fair": "Most labels are probably right, but check those that matter",
    "poor": "Do not rely on these labels yet",
    "unknown": "Nothing tells how many of these labels are right",
}
_CLUSTERED: dict[Level, str] = {
    "good": "The topics match your gold classes closely",
    "fair": "The topics match your gold classes in part",
    "poor": "The topics differ from your gold classes",
    "unknown": "Read the topics as a first map: nothing has checked them",
}


class Measured(NamedTuple):
    """Accuracy on the gold documents that were not reviewed."""

    documents: int
    accuracy: float
    low: float
    high: float


class Trust(NamedTuple):
    level: Level
    headline: str
    measured: Measured | None = None
    from_names_alone: bool = False  # no labelled document taught the classes

    @property
    def is_measured(self) -> bool:
        return self.measured is not None and self.measured.documents >= _FEWEST_GOLD


def trust(record: RunRecord) -> Trust:
    scores = record.evaluation or {}
    if record.table == "assignments":
        level = _level(scores["f_measure"]) if scores.get("gold", 0) >= _FEWEST_GOLD else "unknown"
        return Trust(level, _CLUSTERED[level])
    measured = _measured(**scores["unreviewed"]) if scores.get("unreviewed", {}).get("documents") else None
    if measured and measured.documents >= _FEWEST_GOLD:
        # The top level must hold for nearly all of the interval, or 27 right out of 30 would earn it.
        level = _level(min(measured.accuracy, measured.low + (_GOOD - _FAIR) / 4))
        return Trust(level, _MEASURED[level], measured)
    from_names_alone = record.job == "classify" and not record.labelled
    level = "unknown" if record.expected_accuracy is None else _level(record.expected_accuracy)
    if level == "good" and from_names_alone:  # its estimate has been too high by more than a level
        level = "fair"
    if measured and measured.high < _GOOD and level != "poor":  # a few gold labels can refute, but not confirm
        level = _level(measured.high)
    return Trust(level, _ESTIMATED[level], measured, from_names_alone)


def absent_classes(record: RunRecord) -> list[str]:
    """Those that seem absent, unless the gold labels show that the input has them."""
    by_class = record.evaluation["classes"] if record.evaluation else {}
    return [name for name in record.absent_classes if not by_class.get(name, {}).get("support")]


def _level(share_right: float) -> Level:
    return "good" if share_right >= _GOOD else "fair" if share_right >= _FAIR else "poor"


def _measured(documents: int, right: int) -> Measured:
    """With Wilson's interval: (p + z²/2n ± z √(p (1 - p)/n + z²/4n²)) / (1 + z²/n)."""
    n, p = documents, right / documents
    centre, margin = p + _Z**2 / (2 * n), _Z * math.sqrt(p * (1 - p) / n + _Z**2 / (4 * n**2))
    return Measured(n, p, (centre - margin) / (1 + _Z**2 / n), (centre + margin) / (1 + _Z**2 / n))
