"""The words that tell a cluster from the others."""

import numpy as np

from cltc_spark.cluster.shared.sums import Tally
from cltc_spark.maths.arrays import TINY, Floats, Integers
from cltc_spark.text.vocabulary import Vocabulary

KEYWORDS = 10
_FEWEST_DOCUMENTS = 5  # fewer, in a large cluster, are strays that say nothing about its topic

Keyword = dict[str, str | None]  # `word`, and its `translation` if the lexicon has one


def keywords(tally: Tally, vocabulary: Vocabulary) -> list[dict[str, list[Keyword]]]:
    """For each cluster and language. Where a cluster lacks a language, the other one's keywords are translated."""
    shown = vocabulary.table.select(["word", "translation"])
    found: list[dict[str, list[Keyword]]] = [{} for _ in tally.words]
    enough = tally.sizes >= np.clip(tally.sizes.sum(axis=0) / 4, 1, _FEWEST_DOCUMENTS)
    for place, language in enumerate(vocabulary.languages):
        span = vocabulary.span(place)
        for cluster, scores in enumerate(distinctiveness(tally.words[:, span])):
            best = span.start + strongest(scores, KEYWORDS if enough[place, cluster] else 0)
            found[cluster][language] = shown.take(best).to_pylist()
    for by_language in found:
        fullest = max(by_language.values(), key=len)
        for words in by_language.values():
            if not words:
                reverse = {keyword["translation"]: keyword["word"] for keyword in fullest if keyword["translation"]}
                words += ({"word": word, "translation": translation} for word, translation in reverse.items())
    return found


def distinctiveness(sums: Floats) -> Floats:
    """p·log(1 + p/q), for a word's share p of its cluster and q of the others: frequent here and rare elsewhere."""
    here, elsewhere = _shares(sums), _shares(sums.sum(axis=0) - sums)
    scores: Floats = here * np.log1p(here / (elsewhere + 1 / max(1, sums.shape[1])))
    return scores


def strongest(scores: Floats, count: int) -> Integers:
    """The places of the largest positive scores. Ties go to the more widespread word, which comes first."""
    used = np.flatnonzero(scores > 0)
    return used[np.argsort(-scores[used].astype(np.float32), kind="stable")[:count]]


def _shares(sums: Floats) -> Floats:
    shares: Floats = np.maximum(sums, 0) / np.maximum(sums.sum(axis=1, keepdims=True), TINY)
    return shares
