from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge

from cltc_spark.bridge.encoder.budget import in_turns
from cltc_spark.bridge.encoder.embeddings import Embeddings, WordSums
from cltc_spark.bridge.encoder.neighbours import nearest_words
from cltc_spark.bridge.encoder.parameters import ENCODER_PARAMETERS
from cltc_spark.maths.arrays import unit_rows
from cltc_spark.maths.rows import Rows


def rows(counts, fingerprints):
    zeros = np.zeros(len(counts), np.int32)
    return Rows(sparse.csr_array(np.array(counts, np.float32)), zeros, zeros, np.array(fingerprints, np.uint64), zeros)


def test_groups_take_turns_by_their_shares():
    groups = np.array([1, 0, 0, 1, 0, 0, 1, 0])
    order = in_turns(groups, np.array([2.0, 1.0])[groups], most=4)
    assert order.tolist() == [1, 0, 2, 4, 3, 5, 6]  # the fifth of group 0 is left out


def test_a_hub_loses_to_a_word_that_is_a_little_further():
    """The hub has a cosine of 0.71 with both words, and the other candidate has 0.6 with the first alone."""
    words = np.array([[1, 0, 0], [0, 1, 0]], np.float32)
    candidates = np.array([[0.5**0.5, 0.5**0.5, 0], [0.6, 0, 0.8]], np.float32)
    found = nearest_words(words, candidates, replace(ENCODER_PARAMETERS, neighbours=2, min_gloss_cosine=0.5))
    assert found.nearest.tolist() == [1, 0]  # 0.6 - 0.3 / 2 is more than 0.71 - 0.71 / 2
    assert found.weights.toarray() == pytest.approx(np.array([[0.25, 0.6**4], [0.25, 0]]) / 0.3)
    assert nearest_words(words, candidates, replace(ENCODER_PARAMETERS, min_gloss_cosine=0.8)).nearest.tolist() == [
        -1,
        -1,
    ]


def test_an_opening_that_was_not_encoded_comes_from_a_ridge_regression():
    random = np.random.default_rng(0)
    raw, openings = unit_rows(random.normal(size=(12, 5))), unit_rows(random.normal(size=(20, 5)))
    sums = WordSums(sparse.eye_array(12, format="csr"), raw - raw.mean(axis=0))
    documents = rows(random.integers(1, 4, (21, 12)), range(21, 0, -1))
    embeddings = Embeddings.fit(sums, raw, documents[:20], openings, ENCODER_PARAMETERS)

    spread, words = np.sqrt(raw.var(axis=0).sum()), unit_rows((1 + np.log(documents.counts.toarray())) @ sums.vectors)
    prior, design = spread * words + raw.mean(axis=0), np.column_stack([words, np.ones(21)])
    oracle = Ridge(ENCODER_PARAMETERS.imputation_penalty, fit_intercept=False).fit(design[:20], openings - prior[:20])
    all_openings = np.vstack([openings, unit_rows(prior[20:] + oracle.predict(design[20:]))])
    expected = unit_rows(all_openings + ENCODER_PARAMETERS.word_sum_weight * spread * words)
    assert embeddings.of(documents) == pytest.approx(expected, abs=1e-5)
