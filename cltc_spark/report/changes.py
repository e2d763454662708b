"""What differs from the last run on the same output."""

from typing import Any


def changes_since(previous: dict[str, Any] | None, record: dict[str, Any]) -> dict[str, Any] | None:
    """Both are the contents of a `run.json`. `new` and `vanished` are labels or cluster ids."""
    if previous is None:
        return None
    before, now = _shares(previous), _shares(record)
    return {
        "since": previous["run"],
        "documents": {"before": previous["documents"], "now": record["documents"]},
        "reject_rate": {"before": _reject_rate(previous), "now": _reject_rate(record)},
        "shares": {answer: {"before": before.get(answer, 0), "now": now.get(answer, 0)} for answer in now | before},
        "new": [answer for answer in now if answer not in before],
        "vanished": [answer for answer in before if answer not in now],
    }


def _shares(record: dict[str, Any]) -> dict[str, float]:
    return {answer: round(count / record["documents"], 4) for answer, count in record["answers"].items()}


def _reject_rate(record: dict[str, Any]) -> float:
    return float(round(record["rejected"] / (record["documents"] + record["labelled"] + record["rejected"]), 4))
