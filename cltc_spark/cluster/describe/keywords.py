"""The words that tell a cluster from the others."""

import itertools

import numpy as np

from cltc_spark.bridge.bridge import Bridge
from cltc_spark.bridge.lexicon.display import PART_SEPARATOR
from cltc_spark.cluster.parameters import SharedParameters
from cltc_spark.cluster.shared.sums import ClusterSums
from cltc_spark.maths.arrays import TINY, Floats, Integers
from cltc_spark.text.stems import stop_words

_MAX_KEYWORDS = 10
_MOST_NAME_WORDS = 4  # in one translation, as in "traditional Chinese medical science"

Keyword = dict[str, str | None]  # `word`, and its `translation` if the lexicon has one


def keywords(sums: ClusterSums, bridge: Bridge, parameters: SharedParameters) -> list[dict[str, list[Keyword]]]:
    """For each cluster and language, the most distinctive words.

    A language's documents are likely to be outliers if they are few, or if the cluster has a far smaller share of that
    language than of another. It then gets the translations of the keywords of the cluster's main language.
    """
    vocabulary = bridge.translation.vocabulary
    spellings = vocabulary.table.select(["word", "translation"])
    min_documents = np.clip(parameters.keyword_share * sums.sizes.sum(axis=0), 1, parameters.keyword_documents)
    has_enough = sums.sizes >= min_documents  # languages × clusters
    main_language = sums.sizes.argmax(axis=0)
    shares = sums.sizes / np.maximum(1, sums.sizes.sum(axis=1, keepdims=True))
    has_enough &= shares >= parameters.keyword_share * shares[main_language, np.arange(sums.clusters)]
    has_enough[main_language, np.arange(sums.clusters)] = True
    found: list[dict[str, list[Keyword]]] = [{} for _ in range(sums.clusters)]
    main_columns = {}
    for place, language in enumerate(vocabulary.languages):
        span = vocabulary.span(place)
        ignored = stop_words(language) if bridge.text.short_text_tokens else ()  # only short texts can have any
        is_content = np.array([word not in ignored for word in vocabulary.words[span]], bool)
        for cluster, scores in enumerate(_distinctiveness(sums.words[:, span]) * is_content):
            columns = span.start + top_columns(scores, _MAX_KEYWORDS if has_enough[place, cluster] else 0)
            found[cluster][language] = spellings.take(columns).to_pylist()
            if place == main_language[cluster]:
                main_columns[cluster] = columns
    for language in vocabulary.languages:
        lacking = {cluster: columns for cluster, columns in main_columns.items() if not found[cluster][language]}
        for cluster, words in _translated(lacking, language, bridge).items():
            found[cluster][language] = words
    return found


def top_columns(scores: Floats, count: int) -> Integers:
    """The columns of the `count` largest positive scores. A tie goes to the lower column: the more widespread word."""
    positive = np.flatnonzero(scores > 0)
    # In single precision, so that the order of a sum does not break a tie.
    order = np.argsort(-scores[positive].astype(np.float32), kind="stable")
    return positive[order[:count]]


def _translated(by_cluster: dict[int, Integers], language: str, bridge: Bridge) -> dict[int, list[Keyword]]:
    """Each cluster's columns as keywords of another language. Rough translations come last, so stay out of names."""
    if not by_cluster:
        return {}
    columns = np.concatenate(list(by_cluster.values()))
    translation = bridge.translation
    originals, words = translation.vocabulary.table.take(columns), bridge.translated(columns, language)
    pairs = iter(zip(words, originals.to_pylist(), strict=True))
    translated: dict[int, list[Keyword]] = {}
    for cluster, own in by_cluster.items():
        found = [(word, original) for word, original in itertools.islice(pairs, len(own)) if word]
        glosses: dict[str, str | None] = {}
        for word, original in sorted(found, key=lambda pair: _is_rough(pair[0], pair[1]["word"])):
            is_readers = translation.gloss_language in (language, original["lang"])
            glosses.setdefault(word, original["word" if is_readers else "translation"])
        translated[cluster] = [{"word": word, "translation": gloss} for word, gloss in glosses.items()]
    return translated


def _is_rough(translation: str, original: str) -> bool:
    """Whether it is of a single character, which has many senses, or is made of parts, or is a definition."""
    return len(original) == 1 or PART_SEPARATOR in translation or len(translation.split()) > _MOST_NAME_WORDS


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
