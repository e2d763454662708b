"""Cluster ids that last from run to run: a topic keeps its id, and an id is never given to another topic."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.optimize import linear_sum_assignment

from cltc_spark.cluster.describe.keywords import strongest
from cltc_spark.cluster.shared.sums import Tally
from cltc_spark.maths.arrays import unit_rows
from cltc_spark.text.vocabulary import Vocabulary

_TERMS = 100
SAME_TOPIC = 0.5  # the least resemblance at which a cluster inherits an id

# By language: `documents`, and `terms` with weights of length one. Terms outlast any one run's vocabulary.
Signature = dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Identities:
    ids: list[int]
    signatures: list[Signature]
    next_id: int

    @classmethod
    def of(cls, tally: Tally, vocabulary: Vocabulary, previous: Self | None) -> Self:
        """New ids go to the largest clusters first."""
        signatures = [_signature(tally, cluster, vocabulary) for cluster in range(len(tally.words))]
        ids = previous._inherited(signatures) if previous else {}
        next_id = previous.next_id if previous else 0
        for cluster in np.argsort(-tally.sizes.sum(axis=0), kind="stable").tolist():
            if cluster not in ids:
                ids[cluster], next_id = next_id, next_id + 1
        return cls([ids[cluster] for cluster in range(len(signatures))], signatures, next_id)

    def _inherited(self, signatures: list[Signature]) -> dict[int, int]:
        table = np.array([[resemblance(new, old) for old in self.signatures] for new in signatures])
        # Only the margin counts, so that two fair matches never displace one close match.
        matches = linear_sum_assignment(np.maximum(table - SAME_TOPIC, 0), maximize=True)
        return {int(new): self.ids[old] for new, old in zip(*matches, strict=True) if table[new, old] >= SAME_TOPIC}


def resemblance(first: Signature, second: Signature) -> float:
    """The cosine of the strongest terms, averaged over the languages by how many documents both clusters have."""
    total = documents = 0.0
    for language in first.keys() & second.keys():
        ours, theirs = first[language]["terms"], second[language]["terms"]
        shared = min(first[language]["documents"], second[language]["documents"])
        total += shared * sum(weight * theirs.get(term, 0) for term, weight in ours.items())
        documents += shared
    return total / max(documents, 1)


def _signature(tally: Tally, cluster: int, vocabulary: Vocabulary) -> Signature:
    signature = {}
    for place, language in enumerate(vocabulary.languages):
        span = vocabulary.span(place)
        columns = span.start + strongest(tally.words[cluster, span], _TERMS)
        weights = unit_rows(tally.words[cluster, columns][None])[0].round(4).tolist()
        terms = {vocabulary.terms[column]: weight for column, weight in zip(columns, weights, strict=True)}
        signature[language] = {"documents": int(tally.sizes[place, cluster]), "terms": terms}
    return signature
