"""What differs from the last run on the same output."""

from cltc_spark.output.record import Change, Changes, RunRecord


def changes_since(previous: RunRecord | None, record: RunRecord) -> Changes | None:
    if previous is None:
        return None
    before, now = _shares(previous), _shares(record)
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


def _shares(record: RunRecord) -> dict[str, float]:
    return {answer: round(count / record.documents, 4) for answer, count in record.answers.items()}


def _reject_rate(record: RunRecord) -> float:
    """Of the input's records, without the skipped ones."""
    rejected = record.rejected - sum(record.labelled_rejected_by_reason.values())
    return round(rejected / (record.documents + rejected), 4)
