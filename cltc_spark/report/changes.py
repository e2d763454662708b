"""What differs from the last run on the same output."""

from collections import Counter

from cltc_spark.output.record import Change, Changes, RunRecord


def changes_since(previous: RunRecord | None, record: RunRecord) -> Changes | None:
    if previous is None:
        return None
    merged_into = {str(cluster): str(topic["cluster"]) for topic in record.topics for cluster in topic["merged"]}
    before, now = _shares(previous, merged_into), _shares(record, {})
    return {
        "since": previous.run,
        "documents": {"before": previous.documents, "now": record.documents},
        "reject_rate": {"before": _reject_rate(previous), "now": _reject_rate(record)},
        "shares": {answer: {"before": before.get(answer, 0), "now": now.get(answer, 0)} for answer in now | before},
        "new": [answer for answer in now if answer not in before],
        "vanished": [answer for answer in before if answer not in now],
    }


def largest_changes_first(changes: Changes) -> list[tuple[str, Change]]:
    """Each class or cluster with its share of the documents, before and now."""
    return sorted(changes["shares"].items(), key=lambda item: -abs(item[1]["now"] - item[1]["before"]))


def _shares(record: RunRecord, merged_into: dict[str, str]) -> dict[str, float]:
    """A cluster that has since been merged has not vanished, so it counts for its topic."""
    counts: Counter[str] = Counter()
    for answer, count in record.answers.items():
        counts[merged_into.get(answer, answer)] += count
    return {answer: round(count / record.documents, 4) for answer, count in counts.items()}


def _reject_rate(record: RunRecord) -> float:
    return round(record.input_rejected_share, 4)
