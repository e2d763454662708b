"""Small matrices as the clustering stages take them."""

import functools

import numpy as np
import pyarrow as pa
from scipy import sparse
from sklearn.preprocessing import normalize

from cltc_spark.cluster.default.translation import WordTranslations
from cltc_spark.corpus.dataset import RowsRDD
from cltc_spark.maths.rows import Rows, add
from cltc_spark.text.vocabulary import Vocabulary

VOCABULARY = Vocabulary(
    ("en", "zh"),
    pa.table(
        {
            "lang": ["en"] * 4 + ["zh"] * 2,
            "term": ["peopl", "economi", "team", "doctor", "经济", "球队"],
            "word": ["people", "economy", "teams", "doctor", "经济", "球队"],
            "translation": [None, "经济", "球队", "医生", "economy", "team"],
        }
    ),
)


def rows_of(matrix, language=None, pair=None):
    """Fingerprints follow the rows' order."""
    matrix = sparse.csr_array(matrix if sparse.issparse(matrix) else np.array(matrix, float))
    size = matrix.shape[0]
    language = np.zeros(size, np.int32) if language is None else np.array(language, np.int32)
    pair = np.zeros(size, np.uint64) if pair is None else np.array(pair, np.uint64)
    return Rows(matrix, language, np.full(size, -1, np.int32), np.arange(1, size + 1, dtype=np.uint64), pair)


def shuffled_batches(rows, count, seed=0):
    """The rows in another order, with an empty batch among them."""
    order = np.random.default_rng(seed).permutation(len(rows))
    return [rows[part] for part in np.array_split(order, count)] + [rows[:0]]


class Batches:
    """A dataset of several batches, without Spark."""

    def __init__(self, rows, count, seed=0):
        self.batches = shuffled_batches(rows, count, seed)

    def sum(self, statistic, shared, combine=add):
        return functools.reduce(combine, (statistic(batch, shared) for batch in self.batches))

    def sample(self, per_language):
        return Rows.stack(self.batches).sample(per_language)


def on_spark(spark, rows, partitions=3):
    return RowsRDD(spark.sparkContext.parallelize(shuffled_batches(rows, 4), partitions))


def word_translations(weights, word_language):
    """From a words × words matrix of lexicon weights."""
    probabilities = sparse.csr_array(normalize(sparse.csr_array(weights, dtype=float), "l1"))
    return WordTranslations(probabilities, np.array(word_language), max(word_language) + 1)


def topical_counts(sizes, seed=0, topic_words=40, common_words=120, length=40):
    """Counts and topics, with `sizes[topic]` documents. Half of a document's words are its topic's own."""
    random = np.random.default_rng(seed)
    topics = np.repeat(np.arange(len(sizes)), sizes)
    own = random.integers(topic_words, size=(len(topics), length // 2)) + topic_words * topics[:, None]
    common = random.integers(common_words, size=own.shape) + topic_words * len(sizes)
    counts = np.zeros((len(topics), topic_words * len(sizes) + common_words))
    np.add.at(counts, (np.arange(len(topics))[:, None], np.hstack([own, common])), 1)
    return sparse.csr_array(counts), topics
