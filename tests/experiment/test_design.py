"""Splits, translations and averages, on arrays that can be checked by hand."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse

from cltc_spark.experiment.grid import decompose
from cltc_spark.experiment.sample import Documents, matches
from cltc_spark.experiment.splits import first_share, split
from cltc_spark.experiment.tables import averaged
from cltc_spark.experiment.translating import with_supplied, word_by_word


def made(language, label=0, pair=0, id=0, fingerprint=None, counts=None):
    size = len(language)
    fingerprint = 1000 + np.arange(size) if fingerprint is None else fingerprint
    return Documents(
        sparse.csr_array(np.array(np.ones((size, 1)) if counts is None else counts, np.float32)),
        *(np.broadcast_to(values, size).astype(np.int32) for values in (language, label)),
        *(np.broadcast_to(values, size).astype(np.uint64) for values in (fingerprint, pair, id)),
    )


def test_a_quarter_of_each_class_in_each_language_trains():
    documents = made([0] * 48 + [1] * 28, [0] * 40 + [1] * 8 + [0] * 12 + [1] * 16)
    training, test = split(documents, np.random.default_rng(0))
    assert sorted([*training, *test]) == list(range(76))
    assert np.bincount((2 * documents.language + documents.label)[training]).tolist() == [10, 2, 3, 4]
    assert set(split(documents, np.random.default_rng(1))[0]) != set(training)


def test_a_document_and_its_translation_are_sampled_together_and_never_split():
    documents = made([0] * 40 + [1] * 40, pair=[*range(1, 41), *range(40, 0, -1)])
    training, test = split(documents, np.random.default_rng(0))
    assert len(training) == 20
    assert not set(documents.pair[training]) & set(documents.pair[test])
    assert documents.first(3).pair.tolist() == [1, 2, 3, 1, 2, 3]


def test_shares_are_nested_and_keep_every_class():
    places, kinds = np.arange(12)[::-1], np.array([0] * 10 + [1] * 2)
    assert first_share(places, kinds, 0.05).tolist() == [9, 11]
    assert first_share(places, kinds, 0.3).tolist() == [9, 8, 7, 11]


def test_a_translation_is_in_the_other_language_and_found_by_id_before_pair():
    documents = made([0, 0, 0, 0, 1], id=[1, 2, 3, 4, 5], pair=[7, 8, 0, 0, 7])
    supplied = made([1, 1, 1, 0, 0], id=[20, 1, 21, 3, 22], pair=[7, 0, 8, 0, 7])
    assert matches(documents, supplied).tolist() == [1, 2, -1, -1, 4]


def test_word_by_word_takes_the_translation_that_the_input_uses_most():
    # Columns: bank, unlisted, 银行, 河岸.
    entries = sparse.csr_array(([1.0, 1.0], ([2, 3], [0, 0])), shape=(4, 4))
    unlabelled = made([1, 1], counts=[[0, 0, 9, 1], [0, 0, 0, 1]])
    lexicon = SimpleNamespace(weights=entries, pairs=entries)
    translated = word_by_word(made([0], counts=[[3, 5, 0, 0]]), unlabelled, lexicon)
    assert translated.counts.toarray().tolist() == [[0, 0, 0, 3]]
    assert translated.language.tolist() == [1]


def test_supplied_translations_take_their_originals_labels_unless_they_are_test_documents():
    sample = SimpleNamespace(supplied=made([1, 1], -1, fingerprint=[50, 60]), supplied_place=np.array([1, -1, 0]))
    rough = made([1, 1, 1], [4, 5, 6], fingerprint=[1, 2, 3])
    training = with_supplied(sample, np.arange(3), made([1], fingerprint=[50]), rough)
    assert training.fingerprint.tolist() == [60, 2]
    assert training.label.tolist() == [4, 5]


def test_means_and_sample_deviations():
    point = {"source": "en", "target": "zh", "method": "mono", "training_share": 1.0, "input_share": 1.0}
    sizes = {"training_documents": 4, "input_documents": 12}
    trials = [point | sizes | {"micro_f1": f1, "macro_f1": f1 / 2} for f1 in (0.2, 0.4, 0.6)]
    mean, single = averaged([*trials, trials[0] | {"method": "r-d1"}])
    scores = {"splits": 3, "micro_f1": 0.4, "micro_f1_sd": 0.2, "macro_f1": 0.2, "macro_f1_sd": 0.1}
    assert mean == pytest.approx(point | sizes | scores)
    assert single["macro_f1_sd"] is None


def test_the_leading_part_of_one_svd_serves_a_smaller_k():
    matrix = np.random.default_rng(0).random((30, 20))
    svd = decompose(replace(made([0] * 30), counts=sparse.csr_array(matrix)), 15)
    _, values, vectors = np.linalg.svd(matrix)
    assert svd.values == pytest.approx(values[:15])
    assert np.abs(vectors[:5] @ svd.word_vectors[:, :5]) == pytest.approx(np.eye(5), abs=1e-6)
