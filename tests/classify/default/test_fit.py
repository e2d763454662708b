"""The default method on generated topics, without Spark."""

import functools
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse

from cltc_spark.bridge.lexicon.features import WordFeatures
from cltc_spark.classify.default.fit import fit
from cltc_spark.classify.default.supervision import Supervision
from cltc_spark.classify.parameters import DefaultParameters
from cltc_spark.maths.rows import InMemory, Rows, add

TOPIC_WORDS, LISTED = 20, 8  # the lexicon has the first few words of each topic


class World:
    """Two languages with the same topics. Labels are given for all but the last topic, which is stray."""

    def __init__(self, classes=3, seed=0):
        self.classes, self.rng = classes, np.random.default_rng(seed)
        self.width = width = (classes + 2) * TOPIC_WORDS  # the last words belong to no topic
        listed = np.flatnonzero(np.arange(width) % TOPIC_WORDS < LISTED)
        links = sparse.csr_array((np.ones(len(listed)), (width + listed, listed)), shape=(2 * width, 2 * width))
        matrix = (sparse.eye_array(2 * width) + links).tocsr().astype(np.float32)
        incidence = np.tile(np.arange(width) >= width - TOPIC_WORDS, 2).astype(np.float32)
        background = sparse.csr_array(np.repeat(np.eye(2), width, axis=1) * incidence) @ matrix
        self.features = WordFeatures(matrix, np.ones(2 * width, np.float32), incidence, background)
        self.vocabulary = SimpleNamespace(languages=("a", "b"), span=lambda n: slice(n * width, (n + 1) * width))

    def rows(self, language, sizes, words=slice(None)):
        labels = np.repeat(np.arange(len(sizes)), sizes).astype(np.int32)
        counts = np.zeros((len(labels), 2, self.classes + 2, TOPIC_WORDS), np.float32)
        for row, label in zip(counts[:, language], labels, strict=True):
            row[label, words] = self.rng.poisson(1, row[label, words].shape)
            row[-1] = 1 + self.rng.poisson(0.3, TOPIC_WORDS)
        fingerprints = self.rng.integers(2**63, size=len(labels), dtype=np.uint64)
        matrix = sparse.csr_array(counts.reshape(len(labels), 2 * self.width))
        return Rows(matrix, np.full(len(labels), language, np.int32), labels, fingerprints, 0 * fingerprints)

    def fit(self, unlabelled, labelled=None, max_rounds=100, sample_size=5000, **told):
        labelled = labelled or self.rows(0, [15] * self.classes)
        supervision = Supervision(self.classes, InMemory(labelled), labelled[:0], labelled[:0])._replace(**told)
        unlabelled = InMemory(unlabelled) if isinstance(unlabelled, Rows) else unlabelled
        parameters = DefaultParameters(sample_size=sample_size)
        return fit(supervision, unlabelled, self.vocabulary, self.features, max_rounds, parameters)


class Blocks:
    def __init__(self, rows, cuts):
        self.blocks = [rows[places] for places in np.split(np.arange(len(rows))[::-1], cuts)]

    def sum(self, statistic, shared):
        return functools.reduce(add, (statistic(block, shared) for block in self.blocks))

    def sample(self, per_language):
        return Rows.stack(self.blocks).sample(per_language)


def accuracy(trained, rows, other=None):
    return (trained.decider.decide(rows, other).probabilities.argmax(axis=1) == rows.label).mean()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("language", [0, 1])
@pytest.mark.parametrize("sizes", [[30, 30, 30], [200, 10, 10], [40, 0, 0], [2, 2, 2], [0, 1, 0]])
def test_any_mix_of_classes_is_labelled(language, sizes):
    world = World()
    rows = world.rows(language, sizes)
    trained = world.fit(rows)
    assert accuracy(trained, rows) == 1
    assert trained.decider.decide(rows).probabilities.sum(axis=1) == pytest.approx(1)
    assert trained.convergence["converged"]
    assert trained.stray_share < 0.15


@pytest.mark.parametrize("classes", [50, 90])
@pytest.mark.parametrize("sample_size", [5000, 400])
def test_many_classes(classes, sample_size):
    world = World(classes)
    rows = world.rows(1, [8] * classes)
    assert accuracy(world.fit(rows, sample_size=sample_size), rows) > 0.98


def test_each_language_gets_its_own_priors():
    world = World()
    trained = world.fit(Rows.stack([world.rows(0, [9, 9, 79]), world.rows(1, [59, 29, 9])]))
    assert trained.priors["a"] == pytest.approx([0.1, 0.1, 0.8], abs=0.01)
    assert trained.priors["b"] == pytest.approx([0.6, 0.3, 0.1], abs=0.01)


@pytest.mark.parametrize("other", [None, 3])
@pytest.mark.parametrize("strays", [0, 30, 210])
def test_strays_are_found_and_counted(strays, other):
    world = World()
    rows = world.rows(1, [30, 30, 30, strays])
    trained = world.fit(rows, open_set=other is not None)
    assert ((trained.decider.decide(rows, other).stray > 0.5) == (rows.label == 3)).mean() > 0.98
    assert trained.stray_share == pytest.approx(strays / len(rows), abs=0.05)


def test_words_outside_the_lexicon_are_learnt_from_the_input():
    world = World()
    assert accuracy(world.fit(world.rows(1, [30] * 3)), world.rows(1, [10] * 3, words=slice(LISTED, None))) == 1


def test_a_few_labels_in_the_target_language_are_used():
    world = World()
    source, unlisted = world.rows(0, [15] * 3), world.rows(1, [20] * 3, words=slice(LISTED, None))
    assert accuracy(world.fit(unlisted, Rows.stack([source, world.rows(1, [2] * 3)])), unlisted) == 1
    assert accuracy(world.fit(unlisted, source), unlisted) < 0.7


def test_a_few_corrections_move_a_whole_cluster():
    world = World()
    rows = world.rows(1, [60, 60, 60])
    swapped = replace(rows, label=np.array([1, 0, 2], np.int32)[rows.label])
    trained = world.fit(rows, reviewed=swapped[np.arange(0, 180, 10)])
    assert accuracy(trained, swapped) > 0.8  # a third without them
    assert not set(trained.to_review()) & set(rows.fingerprint[::10])


@pytest.mark.parametrize("other", [None, 4])
def test_a_new_class_is_learnt_from_a_few_reviewed_documents(other):
    world = World()
    rows = world.rows(1, [40] * 4)
    assert accuracy(world.fit(rows, classes=4, reviewed=rows[-3:], open_set=other is not None), rows, other) == 1


@pytest.mark.parametrize("language", [0, 1])
def test_a_model_trained_without_input_labels_new_documents(language):
    world = World()
    trained = world.fit(world.rows(1, [0]))
    assert accuracy(trained, world.rows(language, [10] * 3)) == 1
    assert (trained.stray_share, trained.priors) == (0, {})


def test_full_passes_count_everything_whatever_the_blocks():
    world = World()
    labelled, rows = world.rows(0, [15] * 3), world.rows(1, [149, 99, 49])
    whole, split = (world.fit(some, labelled, sample_size=60) for some in (rows, Blocks(rows, [7, 7, 200])))
    assert whole.convergence["full_passes"] == 2
    assert whole.priors["b"] == pytest.approx([150 / 300, 100 / 300, 50 / 300], abs=0.002)
    expected = whole.decider.decide(rows).probabilities
    assert split.decider.decide(rows).probabilities == pytest.approx(expected, abs=1e-6)


def test_running_out_of_rounds_is_not_called_convergence():
    world = World()
    assert not world.fit(world.rows(1, [30] * 4), max_rounds=1).convergence["converged"]


def test_a_stray_keyword_does_not_displace_labels_in_the_inputs_language():
    world = World()
    rows = world.rows(1, [30] * 3)
    trained = world.fit(rows, world.rows(1, [10] * 3), keywords=world.rows(0, [1]))
    assert (trained.decider.decide(rows).first_label == rows.label).all()


def test_labelled_documents_are_no_part_of_the_share_of_strays():
    world = World()
    labelled = Rows.stack([world.rows(0, [15] * 3), world.rows(1, [60, 0, 0])])
    assert world.fit(world.rows(1, [0, 0, 0, 30]), labelled).stray_share > 0.8


def test_a_language_without_input_still_has_strays():
    world = World()
    trained, rows = world.fit(world.rows(0, [20] * 3), open_set=True), world.rows(1, [20] * 4)
    assert accuracy(trained, rows, other=3) > 0.9


def test_a_few_unrelated_sentences_are_not_drawn_into_one_class():
    """Each has about ten words by chance, and the first forty also have their class's only keyword."""
    classes, words, size = 4, 600, 200
    labels = np.arange(size, dtype=np.int32) % classes
    counts = (np.random.default_rng(0).random((size, words)) < 10 / words).astype(np.float32)
    counts[:, :classes] = np.eye(classes)[labels] * (np.arange(size) < 40)[:, None]

    def rows(matrix, label):
        order = np.arange(len(label), dtype=np.uint64)
        return Rows(sparse.csr_array(matrix), 0 * label, label, order, 0 * order)

    keywords = rows(np.eye(classes, words, dtype=np.float32), np.arange(classes, dtype=np.int32))
    sentences, ones = rows(counts, labels), np.ones(words, np.float32)
    features = WordFeatures(sparse.eye_array(words, format="csr"), ones, ones / 100, sparse.csr_array((1, words)))
    vocabulary = SimpleNamespace(languages=("a",), span=lambda _: slice(0, words))
    supervision = Supervision(classes, InMemory(keywords[:0]), keywords, keywords[:0])
    assert accuracy(fit(supervision, InMemory(sentences), vocabulary, features, 100), sentences[:40]) == 1
