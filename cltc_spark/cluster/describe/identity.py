"""Stable cluster ids: a cluster that matches one of the last run keeps its id, and no id is ever used for another."""

from dataclasses import dataclass
from typing import Self, TypedDict

import numpy as np
import scipy  # which imports `optimize` on first use, in 0.2 s that a loaded model need not pay

from cltc_spark.cluster.describe.keywords import top_columns
from cltc_spark.cluster.parameters import SharedParameters
from cltc_spark.cluster.shared.sums import ClusterSums
from cltc_spark.maths.arrays import Floats, unit_rows
from cltc_spark.text.vocabulary import Vocabulary


class LanguageSignature(TypedDict):
    documents: int
    terms: dict[str, float]  # the heaviest, as a unit vector; by term, as the columns change from run to run


Signature = dict[str, LanguageSignature]  # by language: what a later run recognises a cluster by


@dataclass(frozen=True)
class Identities:
    """The fields' names are keys in `model.json`."""

    ids: list[int]
    signatures: list[Signature]
    next_id: int

    @classmethod
    def of(cls, sums: ClusterSums, vocabulary: Vocabulary, previous: Self | None, parameters: SharedParameters) -> Self:
        """Clusters that match none of `previous` get new ids, the largest first."""
        clusters = range(sums.clusters)
        signatures = [_signature(sums, cluster, vocabulary, parameters.signature_terms) for cluster in clusters]
        ids = previous._matched_ids(signatures, parameters.min_match_similarity) if previous else {}
        next_id = previous.next_id if previous else 0
        largest_first = np.argsort(-sums.sizes.sum(axis=0), kind="stable").tolist()
        for cluster in largest_first:
            if cluster not in ids:
                ids[cluster] = next_id
                next_id += 1
        return cls([ids[cluster] for cluster in clusters], signatures, next_id)

    def _matched_ids(self, signatures: list[Signature], min_similarity: float) -> dict[int, int]:
        """By new cluster, its old id in the one-to-one matching that maximises Σ (similarity − `min_similarity`)."""
        alike = similarities(signatures, self.signatures)
        # Only the margin counts, so that two barely good matches do not displace one close match.
        margins = np.maximum(alike - min_similarity, 0)
        matches = zip(*scipy.optimize.linear_sum_assignment(margins, maximize=True), strict=True)
        return {int(new): self.ids[old] for new, old in matches if alike[new, old] >= min_similarity}


def documents_of(signature: Signature) -> dict[str, int]:
    return {language: part["documents"] for language, part in signature.items()}


def similarities(later: list[Signature], earlier: list[Signature]) -> Floats:
    return np.array([[_similarity(new, old) for old in earlier] for new in later])


def _similarity(first: Signature, second: Signature) -> float:
    """Σ n × cos / Σ n over the languages, where n is the smaller of the two clusters' numbers of documents in it."""
    weighted_cosines = total_documents = 0.0
    for language in first.keys() & second.keys():
        first_terms, second_terms = first[language]["terms"], second[language]["terms"]
        cosine = sum(weight * second_terms.get(term, 0) for term, weight in first_terms.items())
        documents = min(first[language]["documents"], second[language]["documents"])
        weighted_cosines += documents * cosine
        total_documents += documents
    return weighted_cosines / max(total_documents, 1)


def _signature(sums: ClusterSums, cluster: int, vocabulary: Vocabulary, max_terms: int) -> Signature:
    signature: Signature = {}
    for place, language in enumerate(vocabulary.languages):
        span = vocabulary.span(place)
        columns = span.start + top_columns(sums.words[cluster, span], max_terms)
        weights = unit_rows(sums.words[cluster, columns][None])[0].round(4).tolist()
        terms = {vocabulary.terms[column]: weight for column, weight in zip(columns, weights, strict=True)}
        signature[language] = {"documents": int(sums.sizes[place, cluster]), "terms": terms}
    return signature
