"""One run's clusters with their names, and which clusters of another run have the same subjects."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from cltc_spark.cluster.describe.identity import Identities, Signature, documents_of, similarities
from cltc_spark.cluster.describe.keyword_fit import covers, main_languages
from cltc_spark.cluster.describe.keywords import Keyword
from cltc_spark.cluster.describe.parameters import TOPIC_PARAMETERS
from cltc_spark.text.labels import label_key


class Source(NamedTuple):
    """The cluster that another takes its name from."""

    similarity: float
    place: int


@dataclass(frozen=True)
class NamedClusters:
    """All the clusters of one run. The fields' names are keys in `model.json`."""

    ids: list[int]
    names: list[str | None]
    signatures: list[Signature]
    keywords: list[list[str]]  # in all languages, as `label_key` spells them

    @classmethod
    def of(cls, identities: Identities, keywords: Sequence[dict[str, list[Keyword]]]) -> Self:
        """Without names."""
        words = [[label_key(str(one["word"])) for own in found.values() for one in own] for found in keywords]
        return cls(identities.ids, [None] * len(words), identities.signatures, words)

    def sources_for(self, later: Self) -> dict[int, Source]:
        """By place, the clusters of `later` that take a name from one of these: the most similar one.

        Each of these has gone into the later cluster that is nearest to it. One that several went into takes a name
        only if most of their documents had it.
        """
        if later.signatures == self.signatures:
            return {place: Source(1, place) for place, name in enumerate(self.names) if name}
        limits, keys = TOPIC_PARAMETERS, np.array([label_key(name or "") for name in self.names])
        sizes = np.array([sum(documents_of(signature).values()) for signature in self.signatures])
        alike = similarities(later.signatures, self.signatures)
        went_into = alike.argmax(axis=0)
        sources = {}
        for place, row in enumerate(alike):
            best = int(row.argmax())
            least = limits.min_name_similarity if went_into[best] == place else limits.min_split_similarity
            is_part = (went_into == place) & (row >= limits.min_source_similarity)
            is_part[best] = True
            has_name = is_part & (keys == keys[best])
            agrees = sizes[has_name].sum() >= limits.min_name_share * sizes[is_part].sum()
            is_heir = self.names[best] and row[best] >= least and agrees
            if is_heir and self._fit_new_languages(np.flatnonzero(has_name).tolist(), later.signatures[place]):
                sources[place] = Source(float(row[best]), best)
        return sources

    def _fit_new_languages(self, places: Sequence[int], later: Signature) -> bool:
        """Similarity says nothing of a language that these clusters lacked, so their translated keywords must fit."""
        least = TOPIC_PARAMETERS.min_had_language
        had = {language for place in places for language in main_languages(self.signatures[place], least)}
        words = [word for place in places for word in self.keywords[place]]
        return all(covers(words, later, language) for language in main_languages(later) - had)
