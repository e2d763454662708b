"""Topics, which are what users see. A topic is a cluster, or all the clusters that were given one name."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from cltc_spark.bridge.bridge import Bridge
from cltc_spark.cluster.default.translation import WordTranslations
from cltc_spark.cluster.describe.coverage import Coverage, topic_coverage, topic_firmness
from cltc_spark.cluster.describe.given_names import Naming
from cltc_spark.cluster.describe.hierarchy import broad_groups
from cltc_spark.cluster.describe.identity import Identities, documents_of
from cltc_spark.cluster.describe.keywords import Keyword, keywords
from cltc_spark.cluster.describe.leave_one_out import Placed
from cltc_spark.cluster.describe.named_clusters import NamedClusters
from cltc_spark.cluster.describe.names import name_parts
from cltc_spark.cluster.describe.profiles import topic_profiles
from cltc_spark.cluster.parameters import SharedParameters
from cltc_spark.cluster.shared.sums import ClusterSums
from cltc_spark.maths.arrays import Integers, group_sums

Keywords = dict[str, list[Keyword]]  # by language


@dataclass(frozen=True)
class Topic:
    """The fields' names are keys in `model.json`."""

    clusters: list[int]  # their ids, in rising order
    keywords: Keywords
    name_parts: dict[str, str]  # its first keywords, by language
    given_name: str | None = None
    broad_topic: int | None = None  # a model of an earlier release has none
    broad_name: str | None = None
    twins: list[int] = field(default_factory=list)  # this and the next three are as in `Coverage`, but with ids
    missing_in: list[str] = field(default_factory=list)
    only_in: str | None = None
    mostly_in: str | None = None

    @property
    def id(self) -> int:
        return self.clusters[0]

    @property
    def name(self) -> str:
        return self.given_name or " / ".join(self.name_parts.values())


@dataclass(frozen=True)
class Topics:
    fine: list[Topic]  # by rising id
    broad_identities: Identities | None = None  # this and the next are only for the next run
    named: list[NamedClusters] = field(default_factory=list)

    @classmethod
    def of_clusters(cls, identities: Identities, found: Sequence[Keywords], reader: str | None) -> Self:
        """For a model of an earlier release, whose topics are just its clusters."""
        clusters = zip(identities.ids, found, map(documents_of, identities.signatures), strict=True)
        topics = [Topic([one], words, name_parts(words, documents, reader)) for one, words, documents in clusters]
        return cls(sorted(topics, key=lambda topic: topic.id))

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        broad, named = stored["broad_identities"], stored["named"]
        fine = [Topic(**topic) for topic in stored["fine"]]
        return cls(fine, broad and Identities(**broad), [NamedClusters(**run) for run in named or ()])

    def of_each(self, cluster_ids: Sequence[int]) -> list[Topic]:
        by_cluster = {cluster: topic for topic in self.fine for cluster in topic.clusters}
        return [by_cluster[cluster] for cluster in cluster_ids]


def find_topics(
    cluster_sums: ClusterSums,
    cluster_ids: Sequence[int],
    cluster_keywords: Sequence[Keywords],
    naming: Naming,
    sample: Placed,
    bridge: Bridge,
    previous: Topics | None,
    parameters: SharedParameters,
    *,
    links_languages: bool,
) -> Topics:
    """Merges the clusters that have one name, groups the topics into broad ones, and compares their languages.

    Unless the method `links_languages`, its clusters follow the languages, and no topic is called one-sided.
    """
    vocabulary, reader = bridge.translation.vocabulary, bridge.translation.gloss_language
    members: dict[str | int, list[int]] = {}  # each topic's clusters, by rising id
    for cluster in np.argsort(cluster_ids).tolist():
        members.setdefault(naming.names[cluster] or cluster, []).append(cluster)
    merged = list(members.values())
    topic_of = np.zeros(len(cluster_ids), int)
    for place, clusters in enumerate(merged):
        topic_of[clusters] = place
    sums = _merged(cluster_sums, topic_of)
    words = [cluster_keywords[clusters[0]] for clusters in merged]
    if len(merged) < len(cluster_ids):
        words = keywords(sums, bridge, parameters)

    translations = WordTranslations.of(bridge.translation)
    profiles = topic_profiles(sums, vocabulary, translations)
    cosines = np.column_stack([sample.cosines[:, clusters].max(axis=1) for clusters in merged])
    firmness = topic_firmness(cosines, topic_of[sample.labels], sample.language, len(vocabulary.languages))
    coverage = topic_coverage(sums, profiles, firmness, vocabulary, translations)
    if not links_languages:
        coverage = [Coverage(one.twins) for one in coverage]
    groups = broad_groups(profiles, sums.sizes)
    broad_sums, group_sizes = _merged(sums, groups), np.bincount(groups)
    broad = Identities.of(broad_sums, vocabulary, previous.broad_identities if previous else None, parameters)
    broad_words = keywords(broad_sums, bridge, parameters) if group_sizes.max() > 1 else []

    topics = []
    for place, (clusters, group) in enumerate(zip(merged, groups.tolist(), strict=True)):
        documents = dict(zip(vocabulary.languages, sums.sizes[:, place].tolist(), strict=True))
        parts = name_parts(words[place], documents, reader)
        given_name, is_alone = naming.names[clusters[0]], group_sizes[group] == 1
        broad_documents = documents_of(broad.signatures[group])
        broad_parts = parts if is_alone else name_parts(broad_words[group], broad_documents, reader)
        topic = Topic(
            clusters=[cluster_ids[cluster] for cluster in clusters],
            keywords=words[place],
            name_parts=parts,
            given_name=given_name,
            broad_topic=broad.ids[group],
            broad_name=given_name if is_alone and given_name else _in_one_language(broad_parts, reader),
            twins=sorted(cluster_ids[merged[twin][0]] for twin in coverage[place].twins),
            missing_in=coverage[place].missing_in,
            only_in=coverage[place].only_in,
            mostly_in=coverage[place].mostly_in,
        )
        topics.append(topic)
    return Topics(topics, broad, naming.named)


def _merged(sums: ClusterSums, groups: Integers) -> ClusterSums:
    count = int(groups.max()) + 1
    return ClusterSums(group_sums(sums.words, groups, count), group_sums(sums.sizes.T, groups, count).T.astype(int))


def _in_one_language(parts: dict[str, str], reader: str) -> str:
    return parts.get(reader) or next(iter(parts.values()), "")
