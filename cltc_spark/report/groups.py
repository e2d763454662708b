"""A group is a class or a cluster: the documents that got the same answer. The page shows both alike."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

from cltc_spark.models.protocol import Model
from cltc_spark.output.stats import RunStats
from cltc_spark.report.display import clip, language_name

if TYPE_CHECKING:
    from cltc_spark.classify.model import Classifier
    from cltc_spark.cluster.describe.topics import Topic
    from cltc_spark.cluster.model import Clusterer

MOST_LANGUAGES = 5  # of a group, that have their counts, words and examples shown
_ENOUGH_DOCUMENTS, _ENOUGH_SHARE = 30, 0.05  # set by judgement
_COLOURS = (  # each shows on white and on black
    *("#2f6fc4", "#e8821e", "#2a9d68", "#d1425a", "#8659c2", "#17a2b8", "#9a6238", "#de6fb5", "#8d9b1f", "#74829c"),
    *("#7fb0ee", "#e3b92d", "#7cc98a", "#f0917f", "#b79ce0", "#1b808e", "#c9a27c", "#b03a80", "#64821f", "#5560d6"),
)

Words = Mapping[str, Sequence[Mapping[str, Any]]]  # by language: `word` and `translation`


@dataclass(frozen=True)
class Group:
    answer: str | int
    name: str
    other_name: str  # a cluster's keywords in a second language; empty for a class
    rank: int  # by size, from 0. The page refers to it by this number
    colour: str
    size: int
    share: float
    languages: dict[str, int]  # documents by language, the commonest first
    words: Words  # a class's strongest words, or a cluster's keywords, in the languages that are shown
    topic: "Topic | None" = None  # if it is no class

    @property
    def mix(self) -> str:
        """Such as "12 English, 9 Chinese"."""
        counts = [f"{count:,} {language_name(language)}" for language, count in self.languages.items()]
        if len(others := list(self.languages.values())[MOST_LANGUAGES:]) > 1:
            counts[MOST_LANGUAGES:] = [f"{sum(others):,} in {len(others)} other languages"]
        return ", ".join(counts)


def groups_of(stats: RunStats, model: Model) -> list[Group]:
    """Every group, largest first, including those that got no document."""
    words, sizes, languages = _words(model), stats.by_answer(), sorted(stats.by_language())
    answers = sorted(sizes.keys() | words.keys(), key=lambda answer: (-sizes[answer], answer))
    topics = {topic.id: topic for topic in cast("Clusterer", model).topics.fine} if is_clusterer(model) else {}
    groups = []
    for rank, answer in enumerate(answers):
        name, other_name = str(answer), ""
        if topic := topics.get(answer):
            parts = sorted(topic.name_parts.items(), key=lambda part: part[0] != reader_language(model))
            names = [*filter(None, [topic.given_name]), *(words for _, words in parts)]
            name, other_name = " · ".join([name, *names[:1]]), "".join(names[1:2])
        by_language = +Counter({language: stats.results[answer, language] for language in languages})
        counts = dict(by_language.most_common())
        group = Group(
            answer=answer,
            name=clip(name),
            other_name=clip(other_name),
            rank=rank,
            colour=_COLOURS[rank % len(_COLOURS)],
            size=sizes[answer],
            share=sizes[answer] / stats.documents,
            languages=counts,
            words=_shown(words.get(answer, {}), counts),
            topic=topic,
        )
        groups.append(group)
    return groups


def broad_groups(groups: Sequence[Group]) -> dict[int, list[Group]]:
    """The topics of each broad topic, by its id and largest first. Empty unless some broad topic has several."""
    found: dict[int, list[Group]] = {}
    for group in groups:
        if group.topic and group.topic.broad_topic is not None:
            found.setdefault(group.topic.broad_topic, []).append(group)
    if len(found) == len(groups):
        return {}
    return dict(sorted(found.items(), key=lambda item: -sum(group.size for group in item[1])))


def _shown(words: Words, counts: Mapping[str, int]) -> Words:
    common = [language for language, count in counts.items() if is_common(count, sum(counts.values()))]
    return {language: words[language] for language in common[:MOST_LANGUAGES] if language in words}


def is_common(documents: int, among: int) -> bool:
    """Whether a language has enough documents for a list of its words. Those of a few strays are mostly noise."""
    return documents >= min(_ENOUGH_DOCUMENTS, _ENOUGH_SHARE * among)


def reader_language(model: Model) -> str:
    return model.gloss_language or "en"


def is_clusterer(model: Model) -> bool:
    return model.table == "assignments"


def _words(model: Model) -> Mapping[Any, Words]:
    if is_clusterer(model):
        return {topic.id: topic.keywords for topic in cast("Clusterer", model).topics.fine}
    return cast("Classifier", model).strongest_words()
