"""How far a run can be trusted, and why, from its record alone. The page, the summary and a workbook all say it."""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

from cltc_spark.classify.parameters import DefaultParameters
from cltc_spark.output.record import RunRecord
from cltc_spark.phrases import plural

Level = Literal["good", "fair", "poor", "unknown"]

# The levels are set by judgement: up to one wrong label in ten, and up to three in ten.
_GOOD, _FAIR = 0.9, 0.7
_FEWEST_GOLD = 30  # with fewer documents, the interval is wider than a level
_MARGIN = 0.05  # accuracy counts for at most this much above its interval's low end, or 27 of 30 would be good
_MOST_BIAS = 0.02  # the share of the gold documents that may have been picked for review beyond chance
_Z = 1.96  # of a 95% interval
_MEASURED: dict[Level, str] = {
    "good": "The labels are fit for use: about nine in ten or more are right",
    "fair": "Most labels are right, but check those that matter",
    "poor": "Do not rely on these labels yet",
}
_ESTIMATED: dict[Level, str] = {
    "good": "The labels look sound, but that is not measured",
    "fair": "Most labels are probably right, but check those that matter",
    "poor": "Do not rely on these labels yet",
    "unknown": "Nothing tells how many of these labels are right",
}
_CLUSTERED: dict[Level, str] = {
    "good": "The topics match your gold classes closely",
    "fair": "The topics match your gold classes in part",
    "poor": "The topics differ from your gold classes",
    "unknown": "Read the topics as a first map: their quality is not measured",
}


class Trust(NamedTuple):
    level: Level
    headline: str
    reasons: list[str]  # in sentences
    is_measured: bool  # by enough gold labels


class Accuracy(NamedTuple):
    documents: int
    share: float
    low: float
    high: float

    @classmethod
    def of(cls, right: int, documents: int) -> "Accuracy":
        """With Wilson's interval: (p + z²/2n ± z √(p (1 - p)/n + z²/4n²)) / (1 + z²/n)."""
        n, p = documents, right / documents
        centre, margin = p + _Z**2 / (2 * n), _Z * math.sqrt(p * (1 - p) / n + _Z**2 / (4 * n**2))
        return cls(n, p, max(0, centre - margin) / (1 + _Z**2 / n), (centre + margin) / (1 + _Z**2 / n))


def trust(record: RunRecord) -> Trust:
    if record.table == "assignments":
        return _of_topics(record)
    counts = (record.evaluation or {}).get("accuracy")
    gold = Accuracy.of(counts["right"], counts["documents"]) if counts and counts["documents"] else None
    reasons = list(_gold_reasons(record, gold))
    if gold and gold.documents >= _FEWEST_GOLD and not _is_spoilt(record):
        level = _level(min(gold.share, gold.low + _MARGIN))
        if record.expected_accuracy is not None:
            reasons.append(f"The model's own estimate is {record.expected_accuracy:.0%}.")
        return Trust(level, _MEASURED[level], reasons, is_measured=True)
    expected = _expected_accuracy(record)
    level = "unknown" if expected is None else _level(expected)
    if level == "good" and _is_from_names_alone(record):
        level = "fair"
    if gold and gold.high < _GOOD and level != "poor":  # these gold labels can refute, but not confirm
        level = _level(gold.high)
    return Trust(level, _ESTIMATED[level], [*_estimate_reasons(record), *reasons], is_measured=False)


def absent_classes(record: RunRecord) -> list[str]:
    """Those that seem absent, unless the gold labels show that the input has them."""
    by_class = record.evaluation["classes"] if record.evaluation else {}
    return [name for name in record.absent_classes if not by_class.get(name, {}).get("support")]


def _of_topics(record: RunRecord) -> Trust:
    reasons = ["Documents in a topic share their words. That need not be the division that you have in mind."]
    level: Level = "unknown"
    if scores := record.evaluation:
        documents = plural(scores["gold"], "gold document")
        reasons.insert(0, f"Their F-measure is {scores['f_measure']:.2f} on {documents}, where 1 is a perfect match.")
        level = _level(scores["f_measure"]) if scores["gold"] >= _FEWEST_GOLD else level
    return Trust(level, _CLUSTERED[level], reasons, is_measured=level != "unknown")


def _level(share_right: float) -> Level:
    return "good" if share_right >= _GOOD else "fair" if share_right >= _FAIR else "poor"


def _is_from_names_alone(record: RunRecord) -> bool:
    return record.job == "classify" and not record.labelled


def _expected_accuracy(record: RunRecord) -> float | None:
    """Confidence counts a stray that was forced into a class as only partly wrong. Many such count as wholly wrong."""
    if record.expected_accuracy is None or not (strays := record.forced_strays):
        return record.expected_accuracy
    return record.expected_accuracy * (1 - strays) / (1 - DefaultParameters.stray_discount * strays)


def _is_spoilt(record: RunRecord) -> bool:
    """Whether more gold documents were reviewed than chance explains, as when the marked mistakes were corrected.

    Those that are left are then mostly the ones that were right.
    """
    assert record.evaluation is not None
    counts = record.evaluation["accuracy"]
    gold = counts["documents"] + counts["reviewed"]
    by_chance = gold * (record.reviewed["documents"] if record.reviewed else 0) / record.documents
    return bool(counts["reviewed"] > by_chance + _Z * math.sqrt(by_chance) + _MOST_BIAS * gold)


def _gold_reasons(record: RunRecord, gold: Accuracy | None) -> Iterator[str]:
    if not (scores := record.evaluation) or "accuracy" not in scores:
        return
    reviewed = scores["accuracy"]["reviewed"]
    if _is_spoilt(record):
        yield f"As you reviewed {reviewed:,} of the gold documents, they no longer measure the run: draw new ones."
    elif gold:
        counted = f"{plural(gold.documents, 'gold document')}{' that you did not review' if reviewed else ''}"
        interval = f"If they are a random sample, {gold.low:.0%} to {gold.high:.0%} of all the labels are right."
        yield f"Of {counted}, {gold.share:.0%} got the right label. {interval}"
    if scores["missing"]:
        yield f"That leaves out {plural(scores['missing'], 'gold document')} without a result."


def _estimate_reasons(record: RunRecord) -> Iterator[str]:
    if record.expected_accuracy is None:
        yield "This model's confidence is no estimate of being right: it is usually far too high."
        return
    yield f"By its own confidence, the model expects about {record.expected_accuracy:.0%} of the labels to be right."
    if record.forced_strays:
        strays = f"But {record.forced_strays:.0%} of the documents seem to fit no class, and got one all the same."
        yield f"{strays} If so, at most about {_expected_accuracy(record):.0%} are right."
    blind_spot = "It can be far too sure where the input has a subject that only resembles one of the classes"
    yield f"{blind_spot}{', and when it has learnt from class names alone' if _is_from_names_alone(record) else ''}."
