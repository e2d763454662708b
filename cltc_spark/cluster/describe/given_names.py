"""The names that a user gave, and the clusters of a later run that they belong to.

A name follows a subject, not an id. Each run compares its clusters with those that the user saw when naming them, so a
name cannot drift from run to run, and returns with a subject that was absent for a while.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from cltc_spark.cluster.describe.identity import Identities, Signature, documents_of, similarities
from cltc_spark.cluster.describe.keywords import Keyword
from cltc_spark.cluster.describe.parameters import TOPIC_PARAMETERS
from cltc_spark.errors import UserError
from cltc_spark.maths.arrays import Floats
from cltc_spark.phrases import listed
from cltc_spark.text.labels import label_key

_SAME_ID_BONUS = 0.01  # decides between clusters that have the same keywords


class NameRow(NamedTuple):
    cluster: int
    name: str | None
    keywords: frozenset[str]  # as `label_key` spells them; empty if the file has none


class TopicsFile(NamedTuple):
    name: str  # for messages
    rows: list[NameRow]


@dataclass(frozen=True)
class NamedClusters:
    """All the clusters of one run. The fields' names are keys in `model.json`."""

    ids: list[int]
    names: list[str | None]
    signatures: list[Signature]
    keywords: list[list[str]]  # in all languages

    @classmethod
    def of(
        cls, identities: Identities, keywords: Sequence[dict[str, list[Keyword]]], names: Sequence[str | None] = ()
    ) -> Self:
        words = [[label_key(str(one["word"])) for own in found.values() for one in own] for found in keywords]
        return cls(identities.ids, list(names) or [None] * len(words), identities.signatures, words)

    def names_for(self, later: Self) -> list[str | None]:
        if later.signatures == self.signatures:
            return self.names
        sizes = [sum(documents_of(signature).values()) for signature in self.signatures]
        sources = _sources(similarities(later.signatures, self.signatures), self.names, np.array(sizes, float))
        return [None if source is None else self.names[source] for source in sources]

    def fit_of(self, rows: Sequence[NameRow]) -> Floats:
        """clusters × rows: the share of the row's keywords that the cluster has. A row without any fits its id."""
        return np.array(
            [
                [
                    (len(row.keywords & words) / len(row.keywords) if row.keywords else row.cluster == one)
                    + _SAME_ID_BONUS * (row.cluster == one)
                    for row in rows
                ]
                for one, words in zip(self.ids, map(set, self.keywords), strict=True)
            ]
        )

    def renamed(self, rows: Sequence[NameRow]) -> Self:
        """A cluster that no row is about keeps its name."""
        sources = _sources(self.fit_of(rows), [row.name for row in rows], np.ones(len(rows)))
        names = [name if row is None else rows[row].name for name, row in zip(self.names, sources, strict=True)]
        return replace(self, names=names)


class Naming(NamedTuple):
    names: list[str | None]  # of this run's clusters
    named: NamedClusters | None  # for later runs to compare with
    notes: list[str]


def name_clusters(
    current: NamedClusters, last: NamedClusters | None, named: NamedClusters | None, file: TopicsFile | None
) -> Naming:
    """`last` has the last run's clusters, and `named` those that the user named."""
    seen = {pair for earlier in (last, named) if earlier for pair in zip(earlier.ids, earlier.names, strict=True)}
    if file is not None:
        seen |= {(row.cluster, row.name) for row in file.rows}
        current = replace(current, names=named.names_for(current)) if named else current
        named = _with_file(file, current, last, named)
    if named is None or not any(named.names):
        return Naming([None] * len(current.ids), None, [])
    names, notes = named.names_for(current), []
    given = [*named.names, *(row.name for row in (file.rows if file else ()))]
    if unused := _spellings(given).keys() - _spellings(names).keys():
        spelled = listed([repr(_spellings(given)[key]) for key in sorted(unused)])
        notes.append(f"No cluster has just the subject that was named {spelled}: see topics.csv for what there is now.")
    heirs = [
        f"{one} ({name})" for one, name in zip(current.ids, names, strict=True) if name and (one, name) not in seen
    ]
    if heirs:
        notes.append(f"These clusters took the name of one with the same subject and another id: {listed(heirs)}.")
    spellings = _spellings(names)
    return Naming([name and spellings[label_key(name)] for name in names], named, notes)


def _with_file(
    file: TopicsFile, current: NamedClusters, last: NamedClusters | None, named: NamedClusters | None
) -> NamedClusters | None:
    """The clusters that the file is about, with its names. Its keywords tell which run it is from."""
    rows = file.rows
    if any(row.keywords for row in rows):
        candidates = [one for one in (named, last, current) if one]
        about = max(candidates, key=lambda one: round(one.fit_of(rows).max(axis=0).sum(), 6))
    elif last is None:
        raise UserError(
            f"{file.name} has only ids, which mean nothing without the run that gave them: "
            "keep the keyword columns of topics.csv, or give that run's --output"
        )
    else:
        before = dict(zip(named.ids, named.names, strict=True)) if named else {}
        repeats_a_name = any(row.name and row.name == before.get(row.cluster) for row in rows)
        about = named if named and repeats_a_name and all(row.cluster in before for row in rows) else last
        if unknown := [str(row.cluster) for row in rows if row.name and row.cluster not in about.ids]:
            raise UserError(f"{file.name} names cluster {listed(unknown)}, which the last run lacks: remove that row")
    renamed = about.renamed(rows)
    given = _spellings([row.name for row in rows])
    if given and not given.keys() & _spellings(renamed.names).keys():
        raise UserError(
            f"no named row of {file.name} is about a cluster of this input: name those of its own topics.csv"
        )
    return named if about is last and renamed == last else renamed  # a file that changes nothing is no new naming


def _sources(similarity: Floats, names: Sequence[str | None], weights: Floats) -> list[int | None]:
    """For each row of `similarity`, later × earlier, the earlier cluster whose name it takes, if there is one.

    That is the most similar one. But an earlier cluster has gone into the later one that is nearest to it, and a later
    one that several went into takes a name only if most of their weight had it.
    """
    parameters, keys = TOPIC_PARAMETERS, np.array([label_key(name or "") for name in names])
    went_into = similarity.argmax(axis=0)
    sources: list[int | None] = []
    for later, row in enumerate(similarity):
        best = int(row.argmax())
        least = parameters.min_name_similarity if went_into[best] == later else parameters.min_split_similarity
        is_source = (went_into == later) & (row >= parameters.min_source_similarity)
        is_source[best] = True
        agrees = weights[is_source & (keys == keys[best])].sum() >= parameters.min_name_share * weights[is_source].sum()
        sources.append(best if row[best] >= least and agrees else None)
    return sources


def _spellings(names: Sequence[str | None]) -> dict[str, str]:
    """Each name's first spelling, by its key."""
    return {label_key(name): name for name in reversed(names) if name}
