"""What the user says about the classes, sorted into examples for the SVM and fixed documents for EM.

An *example* is a labelled document, class name or keyword that trains the first stage. A *fixed* document is part of
EM's sample, and keeps its label in every round.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cltc_spark.bridge.encoder.embeddings import Embeddings
from cltc_spark.bridge.lexicon.features import WordFeatures
from cltc_spark.classify.default.feature_space import FeatureSpace
from cltc_spark.classify.default.first_stage import FirstStage
from cltc_spark.classify.parameters import DefaultParameters
from cltc_spark.maths.arrays import Integers
from cltc_spark.maths.ranking import first_of_groups
from cltc_spark.maths.rows import Dataset, Rows


class Supervision(NamedTuple):
    classes: int
    labelled: Dataset
    keywords: Rows  # one for each class name and each keyword
    reviewed: Rows  # documents of the input; the label is `classes` for a stray
    open_set: bool = False  # whether a document may be left without a class

    @property
    def stray_column(self) -> int | None:
        """The strays' column in the scores and probabilities, if they have one."""
        return self.classes if self.open_set else None


def first_stages(
    supervision: Supervision,
    labelled: Rows,
    inputs: Sequence[Rows],
    features: WordFeatures,
    embeddings: Embeddings | None,
    parameters: DefaultParameters,
    *,
    will_refine: bool,
) -> Iterator[tuple[FirstStage, Rows]]:
    """For each language's sample in `inputs`: its first stage, and the sample with its fixed documents.

    `labelled` is the `labelled_sample`. Reviewed documents are always fixed. If EM will run, so are the labelled
    documents of a sample's own language when they cover the classes worse than the other examples do. They are far
    nearer to the input, so in the SVM they would draw everything to their own classes.
    """
    classes, keywords, reviewed = supervision.classes, supervision.keywords, supervision.reviewed

    def train(documents: Rows, fixed: Rows) -> FirstStage:
        space = FeatureSpace.of(features, documents, parameters)
        return FirstStage.train(space, embeddings, Rows.stack([keywords, documents]), fixed, classes, parameters)

    on_all_labelled = None  # trained once, for every language that needs it
    for language, sample in enumerate(inputs):
        own, foreign = labelled[labelled.language == language], labelled[labelled.language != language]
        own_reviewed = reviewed[reviewed.language == language]
        is_partial = not _covers_classes(
            own.label, np.concatenate([foreign.label, keywords.label]), classes, parameters
        )
        if will_refine and len(sample) and len(own) and is_partial:
            own = own[~np.isin(own.fingerprint, reviewed.fingerprint)]
            own = _first_of_classes(own, max(1, parameters.sample_size // len(np.unique(labelled.label))))
            yield train(foreign, Rows.stack([reviewed, own])), _with_fixed(sample, Rows.stack([own_reviewed, own]))
        else:
            on_all_labelled = on_all_labelled or train(labelled, reviewed)
            yield on_all_labelled, _with_fixed(sample, own_reviewed)


def labelled_sample(supervision: Supervision, parameters: DefaultParameters) -> Rows:
    """One pass. Each class is sampled on its own in each language, so that a rare class keeps all its documents."""
    per_class = min(parameters.max_class_examples, parameters.max_examples // supervision.classes)

    def combine(first: Rows, second: Rows) -> Rows:
        return _first_of_classes(Rows.stack([first, second]), per_class)

    labelled = supervision.labelled.sum(_first_of_classes, per_class, combine)
    labelled.counts.sort_indices()
    return labelled


def _first_of_classes(rows: Rows, count: int) -> Rows:
    """The `count` rows with the smallest fingerprints, of each class in each language."""
    order = np.lexsort((rows.fingerprint, rows.language, rows.label))
    return rows[first_of_groups(order, count, rows.label, rows.language)]


def _covers_classes(labels: Integers, other_labels: Integers, classes: int, parameters: DefaultParameters) -> bool:
    """Whether most classes have as many `labels` as `other_labels`, or else `enough_examples`."""
    needed = np.minimum(np.bincount(other_labels, minlength=classes), parameters.enough_examples)
    is_covered = np.bincount(labels, minlength=classes) >= needed
    return bool(is_covered.mean() >= parameters.min_coverage)


def _with_fixed(sample: Rows, fixed: Rows) -> Rows:
    """Both, sorted by fingerprint. A fixed document replaces its copy in `sample`, and the rest get the label -1."""
    free = sample[~np.isin(sample.fingerprint, fixed.fingerprint)]
    rows = Rows.stack([replace(free, label=np.full(len(free), -1, np.int32)), fixed])
    rows = rows[np.lexsort((rows.label, rows.fingerprint))]
    rows.counts.sort_indices()  # the order of a sum must not depend on the blocks that the words came from
    return rows
