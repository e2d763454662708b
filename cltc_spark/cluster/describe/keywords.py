"""The words that tell a cluster from the others."""

import numpy as np

from cltc_spark.cluster.parameters import SharedParameters
from cltc_spark.cluster.shared.sums import ClusterSums
from cltc_spark.maths.arrays import TINY, Floats, Integers
from cltc_spark.text.vocabulary import Vocabulary

_MAX_KEYWORDS = 10

Keyword = dict[str, str | None]  # `word`, and its `translation` if the lexicon has one


def keywords(sums: ClusterSums, vocabulary: Vocabulary, parameters: SharedParameters) -> list[dict[str, list[Keyword]]]:
    """For each cluster and language, the most distinctive words.

    A few documents of a language in a large cluster are likely to be outliers. That language then gets the
    translations of the other's keywords.
    """
    spellings = vocabulary.table.select(["word", "translation"])
    min_documents = np.clip(parameters.keyword_share * sums.sizes.sum(axis=0), 1, parameters.keyword_documents)
    has_enough = sums.sizes >= min_documents  # languages × clusters
    found: list[dict[str, list[Keyword]]] = [{} for _ in range(sums.clusters)]
    for place, language in enumerate(vocabulary.languages):
        span = vocabulary.span(place)
        for cluster, scores in enumerate(_distinctiveness(sums.words[:, span])):
            columns = span.start + top_columns(scores, _MAX_KEYWORDS if has_enough[place, cluster] else 0)
            found[cluster][language] = spellings.take(columns).to_pylist()
    return [_fill_by_translation(by_language) for by_language in found]


def top_columns(scores: Floats, count: int) -> Integers:
    """The columns of the `count` largest positive scores. A tie goes to the lower column: the more widespread word."""
    positive = np.flatnonzero(scores > 0)
    # In single precision, so that the order of a sum does not break a tie.
    order = np.argsort(-scores[positive].astype(np.float32), kind="stable")
    return positive[order[:count]]


def _fill_by_translation(by_language: dict[str, list[Keyword]]) -> dict[str, list[Keyword]]:
    """A language without keywords gets the translations of the longest list."""
    longest = max(by_language.values(), key=len)
    originals = {keyword["translation"]: keyword["word"] for keyword in longest if keyword["translation"]}
    translated: list[Keyword] = [{"word": word, "translation": original} for word, original in originals.items()]
    return {language: words or translated for language, words in by_language.items()}


def _distinctiveness(word_sums: Floats) -> Floats:
    """clusters × words: p × ln(1 + p / (q + 1 / words)), which is high for a word frequent here and rare elsewhere.

    p is the word's share of the cluster's total weight, and q is its share of all the other clusters' weight.
    """
    here = _row_shares(word_sums)
    elsewhere = _row_shares(word_sums.sum(axis=0) - word_sums)
    smoothing = 1 / max(1, word_sums.shape[1])
    scores: Floats = here * np.log1p(here / (elsewhere + smoothing))
    return scores


def _row_shares(word_sums: Floats) -> Floats:
    shares: Floats = np.maximum(word_sums, 0) / np.maximum(word_sums.sum(axis=1, keepdims=True), TINY)
    return shares
