"""Classes and topics alike: the documents that got one answer."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

from cltc_spark.models.protocol import Model
from cltc_spark.output.stats import RunStats
from cltc_spark.report.display import clip

if TYPE_CHECKING:
    from cltc_spark.classify.model import Classifier
    from cltc_spark.cluster.model import Clusterer

PAGE_LANGUAGE = "en"
_NAME_WORDS = 3
_COLOURS = (
    *("#2f6fc4", "#e8821e", "#2a9d68", "#d1425a", "#8659c2", "#17a2b8", "#9a6238", "#de6fb5", "#8d9b1f", "#55627a"),
    *("#7fb0ee", "#e3b92d", "#7cc98a", "#f0917f", "#b79ce0", "#0f6470", "#c9a27c", "#8e2463", "#4c6318", "#1d2f72"),
)

Words = Mapping[str, Sequence[Mapping[str, Any]]]  # by language: `word` and `translation`


@dataclass(frozen=True)
class Group:
    answer: str | int
    name: str
    other_name: str  # a topic's, in the other language
    anchor: str
    colour: str
    size: int
    share: float
    languages: dict[str, int]
    words: Words


def groups_of(stats: RunStats, model: Model) -> list[Group]:
    """The largest first. A class that got no document is there too, as that is worth knowing."""
    words, sizes, languages = _words(model), stats.by_answer(), sorted(stats.by_language())
    answers = sorted(sizes.keys() | words.keys(), key=lambda answer: (-sizes[answer], answer))
    return [
        Group(
            answer,
            *_names(answer, words.get(answer, {})),
            f"group-{rank}",
            colour,
            sizes[answer],
            sizes[answer] / stats.documents,
            {language: stats.results[answer, language] for language in languages},
            words.get(answer, {}),
        )
        for rank, (answer, colour) in enumerate(zip(answers, itertools.cycle(_COLOURS)))
    ]


def has_topics(model: Model) -> bool:
    return model.table == "assignments"


def _words(model: Model) -> Mapping[Any, Words]:
    if has_topics(model):
        clusterer = cast("Clusterer", model)
        return dict(zip(clusterer.identities.ids, clusterer.keywords, strict=True))
    return cast("Classifier", model).strongest_words()


def _names(answer: str | int, words: Words) -> tuple[str, str]:
    """A topic is named by its first keywords, in the page's language if it has any."""
    if isinstance(answer, str):
        return clip(answer), ""
    languages = sorted(filter(words.get, words), key=lambda language: language != PAGE_LANGUAGE)
    named = (", ".join(keyword["word"] for keyword in words[language][:_NAME_WORDS]) for language in languages)
    return clip(f"{answer} · {next(named, '')}"), clip(next(named, ""))
