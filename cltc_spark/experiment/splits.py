"""Seeded choices of documents that keep each class's share."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cltc_spark.experiment.sample import Documents

TRAINING_SHARE = 0.25

Places = NDArray[np.intp]


def split(documents: Documents, random: np.random.Generator) -> tuple[Places, Places]:
    """The training and the test set, each shuffled. Nothing in one is a translation of anything in the other."""
    _, first, story = np.unique(documents.story, return_index=True, return_inverse=True)
    languages = np.zeros(len(first), np.int32)
    np.bitwise_or.at(languages, story, 1 << documents.language)
    kinds = documents.label[first] * (languages.max() + 1) + languages
    in_training = np.isin(story, first_share(random.permutation(len(first)), kinds, TRAINING_SHARE))
    shuffled = random.permutation(len(documents))
    return shuffled[in_training[shuffled]], shuffled[~in_training[shuffled]]


def first_share(places: Places, kinds: NDArray[np.int32], share: float) -> Places:
    """The first places of each kind, and at least one. A larger share includes a smaller one."""

    def chosen() -> Iterator[Places]:
        for kind in np.unique(kinds[places]):
            own = places[kinds[places] == kind]
            yield own[: max(1, round(share * len(own)))]

    return np.concatenate([places[:0], *chosen()])
