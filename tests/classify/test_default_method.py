"""The default method on generated topics, without Spark."""

import functools
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse

from cltc_spark.classify import default
from cltc_spark.maths.rows import InMemory, Rows, add

TOPIC_WORDS, LISTED = 20, 8  # the lexicon has the first few words of each topic


class World:
    """Two languages with the same topics. Labels are given for all but the last topic, which is stray."""

    def __init__(self, classes=3, seed=0):
        self.classes, self.rng = classes, np.random.default_rng(seed)
        self.width = width = (classes + 2) * TOPIC_WORDS  # the last words belong to no topic
        listed = np.flatnonzero(np.arange(width) % TOPIC_WORDS < LISTED)
        self.translation = SimpleNamespace(
            weights=sparse.csr_array((np.ones(len(listed)), (width + listed, listed)), shape=(2 * width, 2 * width)),
            vocabulary=SimpleNamespace(languages=("a", "b"), span=lambda n: slice(n * width, (n + 1) * width)),
        )

    def rows(self, language, sizes, words=slice(None)):
        labels = np.repeat(np.arange(len(sizes)), sizes).astype(np.int32)
        counts = np.zeros((len(labels), 2, self.classes + 2, TOPIC_WORDS), np.float32)
        for row, label in zip(counts[:, language], labels, strict=True):
            row[label, words] = self.rng.poisson(1, row[label, words].shape)
            row[-1] = 1 + self.rng.poisson(0.3, TOPIC_WORDS)
        fingerprints = self.rng.integers(2**63, size=len(labels), dtype=np.uint64)
        matrix = sparse.csr_array(counts.reshape(len(labels), 2 * self.width))
        return Rows(matrix, np.full(len(labels), language, np.int32), labels, fingerprints, 0 * fingerprints)

    def fit(self, unlabelled, labelled=None, max_rounds=100, **options):
        labelled = labelled or self.rows(0, [15] * self.classes)
        unlabelled = InMemory(unlabelled) if isinstance(unlabelled, Rows) else unlabelled
        return default.cross_language(
            InMemory(labelled), unlabelled, self.translation, self.classes, max_rounds, **options
        )


class Blocks:
    def __init__(self, rows, cuts):
        self.blocks = [rows[places] for places in np.split(np.arange(len(rows))[::-1], cuts)]

    def sum(self, statistic, shared):
        return functools.reduce(add, (statistic(block, shared) for block in self.blocks))

    def sample(self, per_language):
        return Rows.stack(self.blocks).sample(per_language)


def accuracy(decider, rows):
    return (decider.decide(rows).probabilities.argmax(axis=1) == rows.label).mean()


@pytest.mark.parametrize("language", [0, 1])
@pytest.mark.parametrize("sizes", [[30, 30, 30], [200, 10, 10], [40, 0, 0], [2, 2, 2], [0, 1, 0]])
def test_any_mix_of_classes_is_labelled(language, sizes):
    world = World()
    rows = world.rows(language, sizes)
    decider, facts = world.fit(rows)
    assert accuracy(decider, rows) == 1
    assert decider.decide(rows).probabilities.sum(axis=1) == pytest.approx(1)
    assert facts["convergence"]["converged"]
    assert facts["stray_share"] < 0.1


def test_fifty_classes():
    world = World(classes=50)
    rows = world.rows(1, [8] * 50)
    assert accuracy(world.fit(rows)[0], rows) > 0.98


def test_each_language_gets_its_own_priors():
    world = World()
    _, facts = world.fit(Rows.stack([world.rows(0, [9, 9, 79]), world.rows(1, [59, 29, 9])]))
    assert facts["priors"]["a"] == pytest.approx([0.1, 0.1, 0.8], abs=0.01)
    assert facts["priors"]["b"] == pytest.approx([0.6, 0.3, 0.1], abs=0.01)


@pytest.mark.parametrize("strays", [0, 30, 210])
def test_strays_are_found_and_counted(strays):
    world = World()
    rows = world.rows(1, [30, 30, 30, strays])
    decider, facts = world.fit(rows)
    assert ((decider.decide(rows).stray > 0.5) == (rows.label == 3)).mean() > 0.98
    assert facts["stray_share"] == pytest.approx(strays / len(rows), abs=0.03)


def test_words_outside_the_lexicon_are_learnt_from_the_input():
    world = World()
    decider, _ = world.fit(world.rows(1, [30] * 3))
    assert accuracy(decider, world.rows(1, [10] * 3, words=slice(LISTED, None))) == 1


def test_a_few_labels_in_the_target_language_are_used():
    world = World()
    source, unlisted = world.rows(0, [15] * 3), world.rows(1, [20] * 3, words=slice(LISTED, None))
    both = Rows.stack([source, world.rows(1, [2] * 3)])
    assert accuracy(world.fit(unlisted, both)[0], unlisted) == 1
    assert (world.fit(unlisted, source)[0].decide(unlisted).first == unlisted.label).mean() < 0.5


@pytest.mark.parametrize("language", [0, 1])
def test_a_model_trained_without_input_labels_new_documents(language):
    world = World()
    decider, facts = world.fit(world.rows(1, [0]))
    assert accuracy(decider, world.rows(language, [10] * 3)) == 1
    assert (facts["stray_share"], facts["priors"]) == (0, {})


def test_full_passes_count_everything_whatever_the_blocks():
    world = World()
    labelled, rows = world.rows(0, [15] * 3), world.rows(1, [149, 99, 49])
    whole, facts = world.fit(rows, labelled, sample_size=60)
    split, _ = world.fit(Blocks(rows, [7, 7, 200]), labelled, sample_size=60)
    assert facts["convergence"]["full_passes"] == default.FULL_PASSES
    assert facts["priors"]["b"] == pytest.approx([150 / 300, 100 / 300, 50 / 300], abs=0.002)
    assert split.decide(rows).probabilities == pytest.approx(whole.decide(rows).probabilities, abs=1e-6)


def test_running_out_of_rounds_is_not_called_convergence():
    world = World()
    _, facts = world.fit(world.rows(1, [30] * 4), max_rounds=1)
    assert not facts["convergence"]["converged"]
