"""Which languages cover a topic.

A topic may lack a language only because the clustering split one subject by language. It then has a *twin*: a topic
that has that language's documents on the subject. The subject is *missing* from the language only if nothing is near.
"""

import itertools
from dataclasses import dataclass, field

import numpy as np

from cltc_spark.cluster.default.translation import WordTranslations
from cltc_spark.cluster.describe.parameters import TOPIC_PARAMETERS
from cltc_spark.cluster.shared.sums import ClusterSums
from cltc_spark.maths.arrays import TINY, Floats, Integers, cross_counts
from cltc_spark.text.vocabulary import Vocabulary


@dataclass
class Coverage:
    twins: list[int] = field(default_factory=list)  # places among the topics
    missing_in: list[str] = field(default_factory=list)
    only_in: str | None = None  # its main language, if it is missing from all those that could be judged
    mostly_in: str | None = None  # or if they all have little of it


def topic_coverage(
    sums: ClusterSums, profiles: Floats, firmness: Floats, vocabulary: Vocabulary, translations: WordTranslations
) -> list[Coverage]:
    """Compares each topic t, in its main language, with every topic u in each language that has few of t's documents.

    With c(u) for their relative cosine, and s for a topic's share of its language, the other language has
    - little of t if Σ_u c(u)² s(u) / s(t) is low, with c(t) = 1: that is how much it has on the subject, anywhere;
    - nothing near t if every c(u) × firmness(u) is low too, and t does not hold many of its documents firmly. A
      language may have little on a subject and still cover it.
    """
    parameters, sizes = TOPIC_PARAMETERS, sums.sizes
    documents = sizes.sum(axis=1)
    shares = sizes / np.maximum(documents, 1)[:, None]
    main = np.where(sizes >= parameters.min_topic_documents, shares, 0).argmax(axis=0)
    is_large = sizes.max(axis=0) >= parameters.min_topic_documents
    found = [Coverage() for _ in range(sums.clusters)]
    is_shared, is_scarce, is_covered = np.zeros((3, sums.clusters), bool)  # each in some other language
    for own, other in itertools.permutations(_translatable(sums, vocabulary, translations), 2):
        topics = np.flatnonzero(is_large & (main == own))
        is_lacking = shares[other, topics] < parameters.lacking_ratio * shares[own, topics]
        is_shared[topics[~is_lacking]] = True
        topics = topics[is_lacking & (shares[own, topics] * documents[other] >= parameters.min_expected_documents)]
        if not len(topics):
            continue
        cosines = _relative_cosines(profiles, sizes, own, other)
        for topic in topics:
            near = cosines[topic] * (shares[other] >= parameters.min_near_ratio * shares[own, topic])
            is_itself = np.arange(sums.clusters) == topic
            amount = np.where(is_itself, 1, cosines[topic] ** 2) @ shares[other]
            has_little = amount < parameters.max_amount * shares[own, topic]
            (is_scarce if has_little else is_shared)[topic] = True
            limits = np.where(is_itself, parameters.max_nearness, parameters.min_twin_cosine)
            is_held = (
                sizes[other, topic] >= parameters.held_documents and firmness[other, topic] >= parameters.held_firmness
            )
            if has_little and not is_held and (near * firmness[other] < limits).all():
                found[topic].missing_in.append(vocabulary.languages[other])
                continue
            is_covered[topic], near[topic] = True, 0
            if near.max() >= parameters.min_twin_cosine and near.argmax() not in found[topic].twins:
                found[topic].twins.append(int(near.argmax()))
    for topic, coverage in enumerate(found):  # a topic is not missing from the language of one whose twin it is
        for twin in coverage.twins:
            if (language := vocabulary.languages[main[topic]]) in found[twin].missing_in:
                found[twin].missing_in.remove(language)
                found[twin].twins.append(topic)
                is_covered[twin] = True
    for topic in np.flatnonzero(is_scarce & ~is_shared):
        if is_covered[topic]:
            found[topic].mostly_in = vocabulary.languages[main[topic]]
        else:
            found[topic].only_in = vocabulary.languages[main[topic]]
    return found


def topic_firmness(cosines: Floats, labels: Integers, language: Integers, languages: int) -> Floats:
    """languages × topics: the share of its documents that clearly belong, over that of the whole language, up to 1.

    `cosines` is documents × topics. A topic of one language also draws the other's documents that fit nowhere well.
    """
    own, shape = (np.arange(len(labels)), labels), (languages, cosines.shape[1])
    sizes = cross_counts(language, labels, shape)
    others = cosines * (sizes >= TOPIC_PARAMETERS.min_near_documents)[language]  # or it is no rival
    others[own] = 0
    is_firm = cosines[own] > TOPIC_PARAMETERS.firm_ratio * others.max(axis=1)
    firm = cross_counts(language[is_firm], labels[is_firm], shape)
    expected = sizes * (firm.sum(axis=1) / np.maximum(sizes.sum(axis=1), 1))[:, None]
    return np.asarray(np.minimum((firm + TINY) / (expected + TINY), 1))


def _relative_cosines(profiles: Floats, sizes: Integers, own: int, other: int) -> Floats:
    """topics × topics, over the median of each topic's best one, as that depends on the genre and the lexicon."""
    is_filled = sizes >= TOPIC_PARAMETERS.min_near_documents
    cosines = np.maximum(profiles[own] @ profiles[other].T, 0).round(4) * np.outer(is_filled[own], is_filled[other])
    best = np.concatenate([cosines.max(axis=1)[is_filled[own]], cosines.max(axis=0)[is_filled[other]]])
    return np.asarray(cosines / max(float(np.median(best)), TOPIC_PARAMETERS.min_typical_cosine))


def _translatable(sums: ClusterSums, vocabulary: Vocabulary, translations: WordTranslations) -> Integers:
    """The languages of whose text enough has a translation. Any topic of another would seem to have nothing near it."""
    weights, languages = np.maximum(sums.words.sum(axis=0), 0), len(vocabulary.languages)
    is_linked = np.diff(translations.probabilities.indptr) > 0
    linked, total = (np.bincount(vocabulary.language, part, languages) for part in (weights * is_linked, weights))
    return np.flatnonzero(linked > TOPIC_PARAMETERS.min_translated_share * total)
