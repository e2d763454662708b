"""Which cluster each row of a `--topics` file is about. One file may hold rows of several runs and outputs."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from cltc_spark.cluster.describe.keyword_fit import covers, found_share, main_languages
from cltc_spark.cluster.describe.named_clusters import NamedClusters
from cltc_spark.cluster.describe.parameters import TOPIC_PARAMETERS
from cltc_spark.maths.arrays import Floats
from cltc_spark.text.labels import label_key


class NameRow(NamedTuple):
    cluster: int
    name: str | None
    keywords: frozenset[str]  # as `label_key` spells them; empty if the file has none


class TopicsFile(NamedTuple):
    name: str  # for messages
    rows: list[NameRow]


class Match(NamedTuple):
    row: NameRow
    run: NamedClusters
    place: int  # of the cluster in that run
    by: Literal["both", "id", "keywords"]


def match_rows(rows: Sequence[NameRow], earlier: Sequence[NamedClusters], current: NamedClusters) -> list[Match]:
    """`earlier` has the runs that this output remembers, oldest first. A row that fits nothing is left out."""
    copies = {row: match for row in rows if (match := _as_written(row, earlier))}
    others = [row for row in rows if row not in copies]
    by_id = {row: match for row in others if (match := _by_id(row, earlier))}
    doubts = sum(row not in by_id or _looks_unedited(by_id[row]) for row in others)
    if doubts > len(copies):  # the file is evidently of another output, or of a run that this one has forgotten
        by_id = {}
    rest = [row for row in others if row.keywords and row not in by_id]
    return [*_by_keywords(rest, current), *by_id.values(), *copies.values()]


def _as_written(row: NameRow, runs: Sequence[NamedClusters]) -> Match | None:
    """The cluster that has the row's id and, all but a few, its keywords."""
    matches = [Match(row, run, run.ids.index(row.cluster), "both") for run in reversed(runs) if row.cluster in run.ids]
    matches = [match for match in matches if _shared_keywords(match) >= TOPIC_PARAMETERS.min_copied_keywords]
    return max(matches, key=_shared_keywords, default=None)


def _shared_keywords(match: Match) -> float:
    written = set(match.run.keywords[match.place])
    return len(written & match.row.keywords) / max(len(written), len(match.row.keywords), 1)


def _looks_unedited(match: Match) -> bool:
    """Whether the row has about as many keywords as a run writes."""
    return len(match.row.keywords) >= TOPIC_PARAMETERS.min_copied_keywords * len(match.run.keywords[match.place]) > 0


def _by_id(row: NameRow, runs: Sequence[NamedClusters]) -> Match | None:
    """For a row whose keywords were edited or cleared: the cluster with its id, unless they point to another."""
    matches = [Match(row, run, run.ids.index(row.cluster), "id") for run in runs if row.cluster in run.ids]
    if not matches:
        return None
    # A row that is given again means the cluster that it named then, whatever has become of its id.
    match = next((one for one in matches if row.name and one.run.names[one.place] == row.name), matches[-1])
    found = _found_shares(row.keywords, match.run)
    points_elsewhere = found.max() >= TOPIC_PARAMETERS.min_found_keywords and found[match.place] < found.max()
    is_unrelated = _looks_unedited(match) and not found[match.place]
    return None if points_elsewhere or is_unrelated else match


def _by_keywords(rows: Sequence[NameRow], run: NamedClusters) -> list[Match]:
    """Each row goes to the cluster that has most of its keywords.

    That cluster takes a name if its rows agree on one, and if their keywords cover it and not just a part of it.
    """
    limits = TOPIC_PARAMETERS
    arrivals: dict[int, dict[NameRow, float]] = defaultdict(dict)
    for row in rows:
        found = _found_shares(row.keywords, run)
        if found.max() >= limits.min_found_keywords:
            arrivals[int(found.argmax())][row] = found.max() ** 2  # so that a close row outweighs a loose one
    matches = []
    for place, weights in arrivals.items():
        best = max(weights, key=weights.__getitem__)
        alike = [row for row in weights if label_key(row.name or "") == label_key(best.name or "")]
        agree = sum(weights[row] for row in alike) >= limits.min_name_share * sum(weights.values())
        words, signature = {word for row in alike for word in row.keywords}, run.signatures[place]
        if best.name and agree and all(covers(words, signature, language) for language in main_languages(signature)):
            matches.append(Match(best, run, place, "keywords"))
    return matches


def _found_shares(words: frozenset[str], run: NamedClusters) -> Floats:
    return np.array([found_share(words, *cluster) for cluster in zip(run.signatures, run.keywords, strict=True)])
