"""What the user says about the classes, and how each part of it teaches."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cltc_spark.classify.default.transfer import FeatureSpace, Transfer
from cltc_spark.classify.parameters import Parameters
from cltc_spark.lexicon.features import WordFeatures
from cltc_spark.maths.arrays import Integers
from cltc_spark.maths.ranking import first_of_groups
from cltc_spark.maths.rows import Dataset, Rows


class Supervision(NamedTuple):
    classes: int
    labelled: Dataset
    keywords: Rows  # one for each class name and each keyword
    reviewed: Rows  # documents of the input; the label is `classes` for one that fits none of them
    open_set: bool = False  # whether a document may be left without a class


def by_language(
    supervision: Supervision, samples: Sequence[Rows], features: WordFeatures, parameters: Parameters, will_refine: bool
) -> Iterator[tuple[Transfer, Rows]]:
    """For each language: its first stage, and its sample joined with the documents whose labels EM holds fixed.

    Reviewed documents are always fixed. If EM will run, so are the labelled documents of a sample's own language
    when they cover the classes worse than the other examples do. They are far nearer to the input, so in the SVM
    they would draw everything to their own classes.
    """
    each = min(parameters.most_class_examples, parameters.most_examples // supervision.classes)
    labelled = supervision.labelled.sum(_first_of_classes, each, lambda *two: _first_of_classes(Rows.stack(two), each))
    labelled.counts.sort_indices()
    reviewed, keywords, common = supervision.reviewed, supervision.keywords, None

    def first_stage(documents: Rows, fixed: Rows) -> Transfer:
        space = FeatureSpace.of(features, documents, parameters)
        return Transfer.train(space, Rows.stack([keywords, documents]), fixed, supervision.classes, parameters)

    for language, sample in enumerate(samples):
        own, others = labelled[labelled.language == language], labelled[labelled.language != language]
        fixed = reviewed[reviewed.language == language]
        other_labels = np.concatenate([others.label, keywords.label])
        if (
            will_refine
            and len(sample)
            and len(own)
            and not _cover(own.label, other_labels, supervision.classes, parameters)
        ):
            own = own[~np.isin(own.fingerprint, reviewed.fingerprint)]
            own = _first_of_classes(own, max(1, parameters.sample_size // len(np.unique(labelled.label))))
            yield first_stage(others, Rows.stack([reviewed, own])), _joined(sample, Rows.stack([fixed, own]))
        else:
            common = common or first_stage(labelled, reviewed)
            yield common, _joined(sample, fixed)


def _cover(own: Integers, others: Integers, classes: int, parameters: Parameters) -> bool:
    """Whether most classes have as many `own` labels as `others`, or else plenty."""
    needed = np.minimum(np.bincount(others, minlength=classes), parameters.enough_examples)
    return bool(np.mean(np.bincount(own, minlength=classes) >= needed) >= parameters.enough_classes)


def _first_of_classes(rows: Rows, count: int) -> Rows:
    """A sample of each class in each language, so that a rare class keeps all its examples."""
    order = np.lexsort((rows.fingerprint, rows.language, rows.label))
    return rows[first_of_groups(order, count, rows.label, rows.language)]


def _joined(sample: Rows, fixed: Rows) -> Rows:
    """In the order of their fingerprints. Only the fixed documents have labels."""
    others = sample[~np.isin(sample.fingerprint, fixed.fingerprint)]
    rows = Rows.stack([replace(others, label=np.full(len(others), -1, np.int32)), fixed])
    rows = rows[np.lexsort((rows.label, rows.fingerprint))]
    rows.counts.sort_indices()  # the order of a sum must not depend on the blocks that the words came from
    return rows
