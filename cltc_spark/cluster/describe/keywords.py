"""The words that tell a cluster from the others."""

import itertools

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.bridge.bridge import Bridge
from cltc_spark.bridge.lexicon.display import PART_SEPARATOR
from cltc_spark.cluster.describe.parameters import TOPIC_PARAMETERS
from cltc_spark.cluster.parameters import SharedParameters
from cltc_spark.cluster.shared.sums import ClusterSums
from cltc_spark.maths.arrays import TINY, Floats, Integers
from cltc_spark.text.stems import stop_words

_MAX_KEYWORDS = 10
_MOST_NAME_WORDS = 4  # in one translation, as in "traditional Chinese medical science"

Keyword = dict[str, str | None]  # `word`, and its `translation` if the lexicon has one


def keywords(sums: ClusterSums, bridge: Bridge, parameters: SharedParameters) -> list[dict[str, list[Keyword]]]:
    """For each cluster and language, the most distinctive words.

    A language whose documents in the cluster are likely to be strays gets the translations of the keywords of the
    cluster's main language.
    """
    vocabulary, limits = bridge.translation.vocabulary, TOPIC_PARAMETERS
    spellings = vocabulary.table.select(["word", "translation"])
    ranked = [_ranked_columns(sums, place, bridge) for place in range(len(vocabulary.languages))]
    main_language, has_enough = sums.sizes.argmax(axis=0), _has_enough(sums, parameters)
    subjects = [ranked[place][cluster] for cluster, place in enumerate(main_language)]
    links = (bridge.translation.weights + bridge.translation.weights.T).tocsr()
    found: list[dict[str, list[Keyword]]] = [{} for _ in range(sums.clusters)]
    for place, language in enumerate(vocabulary.languages):
        doubtful = {}
        for cluster, subject in enumerate(subjects):
            own = ranked[place][cluster][: _MAX_KEYWORDS if has_enough[place, cluster] else 0]
            found[cluster][language] = spellings.take(own).to_pylist()
            is_few = place != main_language[cluster] and sums.sizes[place, cluster] <= limits.max_stray_documents
            if not len(own) or (is_few and not _agree(own, subject, links)):
                doubtful[cluster] = subject[:_MAX_KEYWORDS]
        for cluster, words in _translated(doubtful, language, bridge).items():
            found[cluster][language] = words or found[cluster][language]  # without a lexicon, nothing can agree
    return found


def _has_enough(sums: ClusterSums, parameters: SharedParameters) -> NDArray[np.bool_]:
    """languages × clusters: not where the documents are few, or a far smaller share of their language than the main."""
    main = sums.sizes.argmax(axis=0), np.arange(sums.clusters)
    min_documents = np.clip(parameters.keyword_share * sums.sizes.sum(axis=0), 1, parameters.keyword_documents)
    shares = sums.sizes / np.maximum(1, sums.sizes.sum(axis=1, keepdims=True))
    has_enough: NDArray[np.bool_] = (sums.sizes >= min_documents) & (shares >= parameters.keyword_share * shares[main])
    has_enough[main] = True
    return has_enough


def _ranked_columns(sums: ClusterSums, place: int, bridge: Bridge) -> list[Integers]:
    """For each cluster, its most distinctive words of the language at that place."""
    vocabulary = bridge.translation.vocabulary
    span = vocabulary.span(place)
    language = vocabulary.languages[place]
    ignored = stop_words(language) if bridge.text.short_text_tokens else ()  # only short texts can have any
    is_content = np.array([word not in ignored for word in vocabulary.words[span]], bool)
    scores = _distinctiveness(sums.words[:, span]) * is_content
    return [span.start + top_columns(row, TOPIC_PARAMETERS.subject_words) for row in scores]


def _agree(own: Integers, subject: Integers, links: sparse.csr_array) -> bool:
    """Whether enough of these columns translate one of the subject's. `links` is words × words."""
    translates = links[own][:, subject].sum(axis=1) > 0
    return bool(translates.mean() >= TOPIC_PARAMETERS.min_agreeing_keywords)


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
