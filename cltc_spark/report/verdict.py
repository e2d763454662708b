"""The facts behind the page's opening: the weakest groups, and what would help. `verdict.html` puts them in words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cltc_spark.output.record import RunRecord
from cltc_spark.output.stats import RunStats
from cltc_spark.report.groups import Group
from cltc_spark.report.one_sided import one_sided_topics
from cltc_spark.report.shares import FEWEST_DOCUMENTS
from cltc_spark.report.trust import Trust, absent_classes, trust
from cltc_spark.text.labels import label_key

# All set by judgement.
_MOST_WEAK = 3
_WEAK = 0.8  # a class with a lower F1 or mean confidence is named, even if it is in the better half
_STRONG = 0.95  # and one with a higher is never named
_FEWEST_IN_CLASS = 5  # documents, or gold documents, for its figure to be shown
_LANGUAGE_GAP = 0.1  # a language is named if its mean confidence is this far below the best one's
_MANY_OTHERS = 0.1  # of the input
_MANY_REJECTS = 0.05  # of the input
_LOW_COVERAGE = 0.8  # of a language's running words


class WeakGroup(NamedTuple):
    group: Group
    figure: float  # F1 on gold documents if `is_measured`, or else the mean confidence or similarity
    is_measured: bool
    rival: str | None  # the class that it is most confused with


class Verdict(NamedTuple):
    trust: Trust
    weakest: list[WeakGroup]
    absent: list[str]
    weak_languages: dict[str, float]  # with their mean confidence
    rejected_share: float | None  # of the input, if it is large
    other: Group | None  # that of --other-label, if it is large
    lacking: list[str]  # gold classes that the model does not have
    thin_lexicon: list[str]  # the languages whose words it covers badly
    one_sided: dict[str, list[int]]  # topics, by a heading such as "Only in Chinese"


def verdict(record: RunRecord, stats: RunStats, groups: Sequence[Group], other_label: str | None) -> Verdict:
    rejected_share = record.input_rejected_share
    coverage = record.lexicon["coverage"] if record.lexicon and not record.encoder else {}
    return Verdict(
        trust=trust(record),
        weakest=_weakest(record, stats, groups),
        absent=absent_classes(record),
        weak_languages=_weak_languages(stats) if record.expected_accuracy is not None else {},
        rejected_share=rejected_share if rejected_share >= _MANY_REJECTS else None,
        other=next((one for one in groups if one.answer == other_label and one.share >= _MANY_OTHERS), None),
        lacking=_lacking(record, groups),
        thin_lexicon=[
            language
            for language, share in coverage.items()
            if share < _LOW_COVERAGE and record.languages.get(language, 0) >= FEWEST_DOCUMENTS
        ],
        one_sided=one_sided_topics(record),
    )


def _weakest(record: RunRecord, stats: RunStats, groups: Sequence[Group]) -> list[WeakGroup]:
    """A class is judged by gold labels where it has enough."""
    means, clustered = stats.mean_score_by_answer(), record.table == "assignments"
    measured = {} if clustered else _f1_by_class(record)
    found = []
    for group in groups:
        if group.answer in measured:
            found.append(WeakGroup(group, measured[group.answer], True, _rival(record, group.answer)))
        elif group.size >= _FEWEST_IN_CLASS and (clustered or record.expected_accuracy is not None):
            found.append(WeakGroup(group, means[group.answer], False, _rival(record, group.answer)))
    found.sort(key=lambda weak: weak.figure)
    count = max(len(found) // 2, 0 if clustered else sum(weak.figure < _WEAK for weak in found))
    return [weak for weak in found[: min(count, _MOST_WEAK)] if weak.figure < _STRONG]


def _f1_by_class(record: RunRecord) -> dict[str | int, float]:
    """Over the gold documents that have a result, for the classes that have enough of them."""
    if not record.evaluation:
        return {}
    confusion = record.evaluation["confusion"]
    counts = np.array(confusion["counts"])
    support, predicted = counts.sum(axis=1), counts.sum(axis=0)
    return {
        label: float(2 * counts[place, place] / (support[place] + predicted[place]))
        for place, label in enumerate(confusion["gold"])
        if support[place] >= _FEWEST_IN_CLASS
    }


def _lacking(record: RunRecord, groups: Sequence[Group]) -> list[str]:
    """The largest first."""
    by_class = record.evaluation["classes"] if record.evaluation and record.table == "predictions" else {}
    known = {label_key(str(group.answer)) for group in groups}
    return sorted((name for name in by_class if label_key(name) not in known), key=lambda n: -by_class[n]["support"])


def _rival(record: RunRecord, label: str | int) -> str | None:
    confusions = record.evaluation["largest_confusions"] if record.evaluation and record.table == "predictions" else []
    pairs = [[row["gold"], row["answer"]] for row in confusions] + [pair["labels"] for pair in record.hard_pairs]
    return next((str(other) for pair in pairs if label in pair for other in pair if other != label), None)


def _weak_languages(stats: RunStats) -> dict[str, float]:
    sizes = stats.by_language()
    means = {code: mean for code, mean in stats.mean_score_by_language().items() if sizes[code] >= FEWEST_DOCUMENTS}
    weak = [code for code, mean in means.items() if mean <= max(means.values()) - _LANGUAGE_GAP]
    return {code: means[code] for code in sorted(weak, key=means.__getitem__)[:_MOST_WEAK]}
