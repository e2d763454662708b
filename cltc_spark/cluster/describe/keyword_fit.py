"""How well a list of keywords, in any languages, fits a cluster: how much of it is there, and how much it covers."""

from collections.abc import Collection, Sequence

from cltc_spark.cluster.describe.identity import Signature, documents_of
from cltc_spark.cluster.describe.parameters import TOPIC_PARAMETERS
from cltc_spark.text.stems import stemmer

_LISTED_TERMS = 10  # as many as a cluster has keywords in each language


def found_share(words: Collection[str], signature: Signature, keywords: Sequence[str]) -> float:
    """The share of the words that are among the cluster's terms or its own keywords, which may be translations."""
    found: set[str] = set()
    for language, part in signature.items():
        stem = stemmer(language, "snowball")
        known = part["terms"].keys() | map(stem, keywords)
        found.update(word for word in words if stem(word) in known)
    return len(found) / max(len(words), 1)


def covers(words: Collection[str], signature: Signature, language: str) -> bool:
    """Whether the words have enough weight in the cluster's documents of a language, beside its heaviest terms."""
    weights = signature[language]["terms"]
    covered = sum(weights.get(term, 0) for term in sorted(set(map(stemmer(language, "snowball"), words))))
    return covered >= TOPIC_PARAMETERS.min_covered_weight * sum(sorted(weights.values())[-_LISTED_TERMS:])


def main_languages(signature: Signature, least: float = TOPIC_PARAMETERS.min_main_language) -> set[str]:
    """Those that have at least this many documents in the cluster for each one of its largest language."""
    documents = documents_of(signature)
    return {language for language, count in documents.items() if count >= least * max(documents.values())}
