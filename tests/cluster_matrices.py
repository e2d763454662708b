"""Small matrices as the clustering stages take them."""

import functools

import numpy as np
from scipy import sparse

from cltc_spark.maths.rows import Rows, add


def rows_of(matrix, language=None, pair=None):
    """Fingerprints follow the rows' order."""
    matrix = sparse.csr_array(matrix if sparse.issparse(matrix) else np.array(matrix, float))
    size = matrix.shape[0]
    language = np.zeros(size, np.int32) if language is None else np.array(language, np.int32)
    pair = np.zeros(size, np.uint64) if pair is None else np.array(pair, np.uint64)
    return Rows(matrix, language, np.full(size, -1, np.int32), np.arange(1, size + 1, dtype=np.uint64), pair)


def shuffled_blocks(rows, count, seed=0):
    """The rows in another order, with an empty block among them."""
    order = np.random.default_rng(seed).permutation(len(rows))
    return [rows[part] for part in np.array_split(order, count)] + [rows[:0]]


class Blocks:
    """A dataset of several blocks, without Spark."""

    def __init__(self, rows, count, seed=0):
        self.blocks = shuffled_blocks(rows, count, seed)

    def sum(self, statistic, shared, combine=add):
        return functools.reduce(combine, (statistic(block, shared) for block in self.blocks))

    def sample(self, per_language):
        return Rows.stack(self.blocks).sample(per_language)


def topical_counts(sizes, seed=0, topic_words=40, common_words=120, length=40):
    """Counts and topics, with `sizes[topic]` documents. Half of a document's words are its topic's own."""
    random = np.random.default_rng(seed)
    topics = np.repeat(np.arange(len(sizes)), sizes)
    own = random.integers(topic_words, size=(len(topics), length // 2)) + topic_words * topics[:, None]
    common = random.integers(common_words, size=own.shape) + topic_words * len(sizes)
    counts = np.zeros((len(topics), topic_words * len(sizes) + common_words))
    np.add.at(counts, (np.arange(len(topics))[:, None], np.hstack([own, common])), 1)
    return sparse.csr_array(counts), topics
