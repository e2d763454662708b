"""What the user says about the classes, and how each part of it teaches."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cltc_spark.classify.default.parameters import Parameters
from cltc_spark.classify.default.transfer import FeatureSpace, Transfer
from cltc_spark.lexicon.features import WordFeatures
from cltc_spark.maths.ranking import first_of_groups
from cltc_spark.maths.rows import Dataset, Rows


class Supervision(NamedTuple):
    classes: int
    labelled: Dataset
    keywords: Rows  # one for each class name and each keyword
    reviewed: Rows  # documents of the input; the label is `classes` for one that fits none of them
    open_set: bool = False  # whether a document may be left without a class


def by_language(
    supervision: Supervision, sample: Rows, languages: int, features: WordFeatures, parameters: Parameters
) -> list[tuple[Transfer, Rows]]:
    """For each language: its first stage, and its sample with the documents whose labels EM is to hold fixed.

    Labelled documents in the input's own language are far nearer to it than any others. If they are few or leave
    classes out, they would draw everything to their own classes in the SVM, so they are used as reviewed ones are.
    """
    each = min(parameters.most_class_examples, parameters.most_examples // supervision.classes)
    labelled = supervision.labelled.sum(_first_of_classes, each, lambda *two: _first_of_classes(Rows.stack(two), each))
    labelled.counts.sort_indices()

    def first_stage(documents: Rows, fixed: Rows) -> Transfer:
        space, examples = (
            FeatureSpace.of(features, documents, parameters),
            Rows.stack([supervision.keywords, documents]),
        )
        return Transfer.train(space, examples, fixed, supervision.classes, parameters)

    found, common = [], None
    for language in range(languages):
        own, others = labelled[labelled.language == language], labelled[labelled.language != language]
        rows, fixed = sample[sample.language == language], supervision.reviewed
        if (
            len(rows)
            and len(own)
            and len(others) + len(supervision.keywords)
            and not _suffice(own, supervision, parameters)
        ):
            own = own[~np.isin(own.fingerprint, fixed.fingerprint)].sample(parameters.sample_size)
            fixed = Rows.stack([fixed, own])
            transfer = first_stage(others, fixed)
        else:
            transfer = common = common or first_stage(labelled, fixed)
        found.append((transfer, _joined(rows, fixed[fixed.language == language])))
    return found


def _suffice(examples: Rows, supervision: Supervision, parameters: Parameters) -> bool:
    """Whether nearly every class has enough of these examples."""
    sizes = np.bincount(examples.label, minlength=supervision.classes)
    return bool(np.mean(sizes >= parameters.enough_examples) >= parameters.enough_classes)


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
