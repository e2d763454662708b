"""Ranks the words that the lexicon lacks by how many answers their translations could be expected to change."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse

from cltc_spark.bridge.lexicon.lexicon import Lexicon
from cltc_spark.bridge.lexicon.translation import Translation
from cltc_spark.maths.arrays import (
    Floats,
    Integers,
    document_frequencies,
    log_tf_idf,
    one_hot_rows,
    smoothed_idf,
    with_values,
)
from cltc_spark.maths.rows import Rows
from cltc_spark.text.stems import stop_words
from cltc_spark.text.tokens import hash_of

_LEAST_DOUBT = 0.001  # so that words are ranked even among labelled documents, though behind those of the input
# With 1 or 1.5, about as many labels change, but fewer of them for the better.
_TOPICALITY_POWER = 0.5
_FILLER = 0.1  # set by judgement


@dataclass(frozen=True)
class Answers:
    """What a model says of some documents, most of them a sample of the input."""

    rows: Rows  # `label` is each one's class or cluster
    doubt: Floats  # the chance that it is wrong, times the number of input documents that the row stands for

    @classmethod
    def of(cls, sample: Rows, labels: Integers, doubt: Floats, documents: Mapping[str, int]) -> Self:
        """`documents` counts the input in each of the vocabulary's languages, in their order."""
        sampled = np.bincount(sample.language)[sample.language]
        stands_for = np.array(list(documents.values()))[sample.language] / sampled
        return cls(replace(sample, label=labels.astype(np.int32)), doubt * stands_for)

    def with_known(self, labelled: Rows) -> Self:
        return type(self)(Rows.stack([self.rows, labelled]), np.append(self.doubt, np.zeros(len(labelled))))


def translation_gains(answers: Answers, lexicon: Lexicon, translation: Translation) -> Floats:
    """For each term, its `expected_changes` × (1 - its strongest link) × its content.

    A term may be linked already, by its spelling or its parts. The content is 0 for a stop word, and is multiplied by
    `_FILLER` for each stop word among a compound's parts, as in 一场 ("one round") and 这是 ("this is").
    """
    vocabulary, links = translation.vocabulary, translation.weights
    strongest_link = links.maximum(links.T).max(axis=1).toarray().ravel()
    stop_keys = np.array([hash_of(code, word) for code in lexicon.languages for word in stop_words(code)], np.uint64)
    stop_parts = with_values(translation.parts, np.ones(translation.parts.nnz)) @ np.isin(
        lexicon.headwords.keys, stop_keys
    )
    content = ~np.isin(np.asarray(vocabulary.table["key"]), stop_keys) * _FILLER**stop_parts
    return np.asarray(expected_changes(answers) * np.maximum(1 - strongest_link, 0) * content)


def expected_changes(answers: Answers) -> Floats:
    """For each term w, Σ_d x[d,w] doubt[d] × topicality[w] ^ `_TOPICALITY_POWER`, over the documents of its language.

    x is TF-IDF in rows of length one. A translation can move only the documents in which the word has weight and
    whose answer is unsure, and only if the word tells a subject.
    """
    rows = answers.rows
    changes = np.zeros(rows.counts.shape[1])
    for language in np.unique(rows.language):
        is_own = rows.language == language
        counts = rows.counts[is_own]
        weighted = log_tf_idf(counts, smoothed_idf(document_frequencies(counts), counts.shape[0]))
        at_stake = (answers.doubt[is_own] + _LEAST_DOUBT) @ weighted
        changes += at_stake * topicality(counts, rows.label[is_own]) ** _TOPICALITY_POWER
    return changes


def topicality(counts: sparse.csr_array, labels: Integers) -> Floats:
    """For each term, an estimate of ‖P(label | term) - P(label)‖ that is 0 for a term of one document.

    Its square is Σ (y_d - π) · (y_e - π) / (n + 1)², over the ordered pairs of different documents among the n that
    have the term. y is a document's label as a unit vector, and π is the mean of y over all documents.
    """
    shares = np.bincount(labels) / len(labels)
    by_label = one_hot_rows(labels, len(shares)).T.tocsr().astype(float) @ counts.sign()  # labels × terms
    n = by_label.sum(axis=0)
    agreeing = (by_label * by_label).sum(axis=0) - n
    pairs = agreeing - 2 * (n - 1) * (shares @ by_label) + n * (n - 1) * (shares @ shares)
    return np.asarray(np.sqrt(np.maximum(pairs.round(9), 0)) / (n + 1))
