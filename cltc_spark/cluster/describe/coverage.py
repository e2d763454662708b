"""Which languages cover a topic.

A topic may lack a language only because the clustering split one subject by language. It then has a *twin*: a topic
that has that language's documents on the subject. The subject is *missing* from the language only if nothing is near.
"""

import itertools
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from cltc_spark.cluster.default.translation import WordTranslations
from cltc_spark.cluster.describe.keywords import distinctiveness, top_columns
from cltc_spark.cluster.describe.parameters import TOPIC_PARAMETERS
from cltc_spark.cluster.shared.sums import ClusterSums
from cltc_spark.maths.arrays import TINY, Floats, Integers, document_frequencies, for_each_entry, with_values
from cltc_spark.maths.rows import Rows
from cltc_spark.text.vocabulary import Vocabulary


@dataclass
class Coverage:
    twins: list[int] = field(default_factory=list)  # places among the topics
    missing_in: list[str] = field(default_factory=list)
    only_in: str | None = None  # its main language, if it is missing from all those that could be judged


def topic_coverage(
    sums: ClusterSums, profiles: Floats, sample: Rows, vocabulary: Vocabulary, translations: WordTranslations
) -> list[Coverage]:
    """Compares each topic's main language with each language that has few of its documents.

    nearness = (cos / typical) × usage. cos is the best cosine of the topic's profile with one of the other language.
    `typical` is the median of that over both languages' topics, as genres and lexicons differ. For `usage`, see
    `keyword_usage`.
    """
    parameters, sizes = TOPIC_PARAMETERS, sums.sizes
    documents = sizes.sum(axis=1)
    shares = sizes / np.maximum(documents, 1)[:, None]
    main = np.where(sizes >= parameters.min_topic_documents, shares, 0).argmax(axis=0)
    is_large = sizes.max(axis=0) >= parameters.min_topic_documents
    found = [Coverage() for _ in range(sums.clusters)]
    is_shared = np.zeros(sums.clusters, bool)
    for own, other in itertools.permutations(_translatable(sums, vocabulary, translations), 2):
        topics = np.flatnonzero(is_large & (main == own))
        is_lacking = shares[other, topics] < parameters.lacking_ratio * shares[own, topics]
        is_shared[topics[~is_lacking]] = True
        topics = topics[is_lacking & (shares[own, topics] * documents[other] >= parameters.min_expected_documents)]
        if not len(topics):
            continue
        is_filled = sizes >= parameters.min_near_documents
        cosines = (profiles[own] @ profiles[other].T).round(4) * np.outer(is_filled[own], is_filled[other])
        best = np.concatenate([cosines.max(axis=1)[is_filled[own]], cosines.max(axis=0)[is_filled[other]]])
        cosines /= max(float(np.median(best)), parameters.min_typical_cosine)
        scores = distinctiveness(sums.words[:, vocabulary.span(own)])[topics]
        usage = keyword_usage(scores, sample, own, other, vocabulary, translations)
        for topic, used in zip(topics, usage, strict=True):
            near = cosines[topic] * (shares[other] >= parameters.min_near_ratio * shares[own, topic])
            if near.max() * used < parameters.max_nearness:
                found[topic].missing_in.append(vocabulary.languages[other])
                continue
            is_shared[topic], near[topic] = True, 0
            if near.max() >= parameters.min_twin_cosine and near.argmax() not in found[topic].twins:
                found[topic].twins.append(int(near.argmax()))
    for topic, coverage in enumerate(found):
        if coverage.missing_in and not is_shared[topic]:
            coverage.only_in = vocabulary.languages[main[topic]]
    return found


def keyword_usage(
    scores: Floats, sample: Rows, own: int, other: int, vocabulary: Vocabulary, translations: WordTranslations
) -> Floats:
    """For each row of `scores`, topics × the words of language `own`: how much `other` uses its keywords, up to 1.

    It is the geometric mean of min(1, b / a) over the best words that have a translation, weighted by their scores.
    a is the share of `own`'s documents that have the word, and b the share of `other`'s that have a translation of it.
    This does not depend on how the other language's documents were clustered.
    """
    span, counts = vocabulary.span(own), sample.counts
    forward = translations.probabilities[span][:, vocabulary.span(other)]
    links = sparse.csr_array(forward * translations.probabilities[vocabulary.span(other)][:, span].T).sqrt()
    strongest = for_each_entry(links, links.max(axis=1).toarray().ravel())
    links = with_values(links, (links.data >= TOPIC_PARAMETERS.min_link * strongest).astype(np.float32))
    ours, theirs = counts[sample.language == own][:, span], counts[sample.language == other][:, vocabulary.span(other)]
    own_rates = (document_frequencies(ours) + 0.5) / max(ours.shape[0], 1)
    usage = []
    for row in scores * (np.diff(links.indptr) > 0):
        words = top_columns(row, TOPIC_PARAMETERS.usage_keywords)
        rates = ((theirs @ links[words].T > 0).sum(axis=0) + 0.5) / max(theirs.shape[0], 1)
        usage.append(np.exp(row[words] @ np.log(np.minimum(rates / own_rates[words], 1)) / max(row[words].sum(), TINY)))
    return np.array(usage)


def _translatable(sums: ClusterSums, vocabulary: Vocabulary, translations: WordTranslations) -> Integers:
    """The languages of whose text enough has a translation. Any topic of another would seem to have nothing near it."""
    weights, languages = np.maximum(sums.words.sum(axis=0), 0), len(vocabulary.languages)
    is_linked = np.diff(translations.probabilities.indptr) > 0
    linked, total = (np.bincount(vocabulary.language, part, languages) for part in (weights * is_linked, weights))
    return np.flatnonzero(linked > TOPIC_PARAMETERS.min_translated_share * total)
