"""The names that a user gave, and the clusters of a later run that they belong to.

A name follows a subject, not an id. The model keeps each run whose clusters the user named, and a later run compares
its clusters with those. So a name cannot drift from run to run, and returns with a subject that was absent for a while.
"""

from collections.abc import Iterable, Sequence, Set
from dataclasses import replace
from typing import NamedTuple

from cltc_spark.cluster.describe.name_rows import Match, TopicsFile, match_rows
from cltc_spark.cluster.describe.named_clusters import NamedClusters
from cltc_spark.errors import UserError
from cltc_spark.phrases import joined, listed
from cltc_spark.text.labels import label_key


class Naming(NamedTuple):
    names: list[str | None]  # of this run's clusters
    named: list[NamedClusters]  # the runs that the user named, oldest first
    notes: list[str]


def name_clusters(
    current: NamedClusters, last: NamedClusters | None, named: Sequence[NamedClusters], file: TopicsFile | None
) -> Naming:
    """`current` and `last` have the clusters of this run and the one before, and `named` is the last run's."""
    earlier = _ending_with(last, named) if last else []
    known = {pair for run in earlier for pair in zip(run.ids, run.names, strict=True)}
    matches: list[Match] = []
    if file is not None:
        is_rerun = last is not None and last.signatures == current.signatures
        matches = _matches(file, earlier, earlier[-1] if is_rerun else _ending_with(current, named)[-1])
        named = _renamed(named, matches)
    names = _carried(named, current)
    spellings = _spellings(names)
    names = [name and spellings[label_key(name)] for name in names]
    given = [*(name for run in named for name in run.names), *(row.name for row in (file.rows if file else ()))]
    return Naming(names, list(named), _notes(replace(current, names=names), given, known, matches))


def _carried(named: Sequence[NamedClusters], later: NamedClusters) -> list[str | None]:
    """Each later cluster takes the name of its most similar source in any named run; in a tie, the newest run's."""
    names: list[str | None] = [None] * len(later.ids)
    best = [0.0] * len(later.ids)
    for run in named:
        for place, source in run.sources_for(later).items():
            if source.similarity >= best[place]:
                best[place], names[place] = source.similarity, run.names[source.place]
    return names


def _ending_with(run: NamedClusters, named: Sequence[NamedClusters]) -> list[NamedClusters]:
    """The other named runs, and then `run` with the names that it takes."""
    others = [other for other in named if other.signatures != run.signatures]
    return [*others, replace(run, names=_carried(named, run))]


def _matches(file: TopicsFile, earlier: Sequence[NamedClusters], current: NamedClusters) -> list[Match]:
    """Raises for a file that cannot be meant for this output."""
    if not any(row.keywords for row in file.rows):
        if not earlier:
            raise UserError(
                f"{file.name} has only ids, which mean nothing without the run that gave them: "
                "keep the keyword columns of topics.csv, or give that run's --output"
            )
        ids = {one for run in earlier for one in run.ids}
        if unknown := [str(row.cluster) for row in file.rows if row.name and row.cluster not in ids]:
            raise UserError(f"{file.name} names cluster {listed(unknown)}, which the last run lacks: remove that row")
    matches = match_rows(file.rows, earlier, current)
    if any(row.name for row in file.rows) and not any(match.row.name for match in matches):
        raise UserError(
            f"no named row of {file.name} is about a cluster of this input: name those of its own topics.csv"
        )
    return matches


def _renamed(named: Sequence[NamedClusters], matches: Sequence[Match]) -> list[NamedClusters]:
    """The named runs, with the rows' names. A run that no row changes is not added, so a repeated file adds none."""
    changes = [match for match in matches if match.row.name != match.run.names[match.place]]
    changed = list({id(match.run): match.run for match in changes}.values())
    runs = [run for run in named if all(run.signatures != other.signatures for other in changed)] + changed
    for number, as_matched in enumerate(changed, len(runs) - len(changed)):
        new = {match.place: match.row.name for match in changes if match.run is as_matched}
        run = runs[number]
        runs = [_without_subjects(other, run, new) for other in runs]
        runs[number] = replace(run, names=[new.get(place, name) for place, name in enumerate(run.names)])
    return [run for run in runs if any(run.names)]


def _without_subjects(other: NamedClusters, run: NamedClusters, places: Iterable[int]) -> NamedClusters:
    """`other` without the names that it gives to these clusters of `run`, or took from them."""
    renamed = set(places)
    stale = {source.place for place, source in other.sources_for(run).items() if place in renamed}
    for place, source in run.sources_for(other).items():
        if source.place in renamed and other.names[place] == run.names[source.place]:
            stale.add(place)
    return replace(other, names=[None if place in stale else name for place, name in enumerate(other.names)])


def _notes(
    current: NamedClusters, given: Sequence[str | None], known: set[tuple[int, str | None]], matches: Sequence[Match]
) -> list[str]:
    """`known` has the ids and names that the user saw together before."""
    used = _spellings(current.names)
    unused = [repr(name) for key, name in sorted(_spellings(given).items()) if key not in used]
    by_keywords = {(match.run.ids[match.place], match.row.name) for match in matches if match.by == "keywords"}
    by_id = {
        (match.row.cluster, match.row.name)
        for match in matches
        if match.by == "id" and match.row.name and match.row.keywords
    }
    explained = known | {(match.run.ids[match.place], match.row.name) for match in matches}
    heirs = {(one, name) for one, name in zip(current.ids, current.names, strict=True) if name} - explained
    notes = [f"These names are unused, as no cluster has just their subject: {joined(unused)}."] if unused else []
    notes += _note("These clusters were matched to a row by its keywords only, so check them", by_keywords - known)
    notes += _note("These clusters were named by their id, as the row has other keywords", by_id - known)
    return notes + _note("These clusters took the name of one with the same subject and another id", heirs)


def _note(sentence: str, clusters: Set[tuple[int, str | None]]) -> list[str]:
    return [f"{sentence}: {', '.join(f'{one} ({name})' for one, name in sorted(clusters))}."] if clusters else []


def _spellings(names: Sequence[str | None]) -> dict[str, str]:
    """Each name's first spelling, by its key."""
    return {label_key(name): name for name in reversed(names) if name}
