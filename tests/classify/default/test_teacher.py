from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse

from cltc_spark.classify.default.distillation import rival_weights
from cltc_spark.classify.default.teacher import Teacher
from cltc_spark.classify.parameters import WITH_EMBEDDINGS, DefaultParameters
from cltc_spark.maths.arrays import unit_rows
from cltc_spark.maths.least_squares import squared_hinge
from cltc_spark.maths.rows import Rows


def around(centres, labels, seed):
    noise = np.random.default_rng(seed).normal(0, 0.05, (len(labels), centres.shape[1]))
    return unit_rows(centres[labels] + noise).astype(np.float32)


def trained(vectors, labels):
    order = np.arange(len(labels), dtype=np.uint64)
    rows = Rows(sparse.csr_array((len(labels), 1)), labels * 0, labels, order, order)

    def svm(design, chunk, penalty):
        is_positive = labels[:, None] == np.arange(labels.max() + 1)[chunk]
        return squared_hinge(design, is_positive, np.ones(is_positive.shape), penalty)

    return Teacher.train(
        SimpleNamespace(of=lambda _: vectors, spread=0.8), rows, svm, labels.max() + 1, WITH_EMBEDDINGS
    )


def test_it_separates_classes_that_no_plane_does():
    """Each class lies at both ends of its own axis."""
    ends, end = np.vstack([np.eye(2, 8), -np.eye(2, 8)]), np.arange(80) % 4
    teacher = trained(around(ends, end, 0), end % 2)
    assert teacher.scores(around(ends, end, 1)).argmax(axis=1).tolist() == (end % 2).tolist()


def test_an_input_of_one_class_keeps_it():
    centres, labels = np.eye(3, 8), np.arange(90) % 3
    teacher = trained(around(centres, labels, 0), labels)
    shifted = around(centres + 0.7 * np.eye(8)[7], np.full(200, 2), 1)
    assert set(teacher.scores(shifted).argmax(axis=1)) == {2}


def test_a_class_far_behind_the_best_counts_least_in_the_distillation():
    scores = np.array([[1.0, 1.0, -2.0]])  # their RMS is √2
    weights = rival_weights(scores, DefaultParameters(far_class_weight=0.2))
    assert weights == pytest.approx(np.array([[1, 1, 0.2 + 0.8 * np.exp(-3 / 2**0.5)]]))
