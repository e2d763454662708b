"""Seeded, stratified choices of documents."""

import numpy as np
from numpy.typing import NDArray

from cltc_spark.experiment.sample import Documents

TRAINING_SHARE = 0.25  # from Wu and Lu's section 4.1

Places = NDArray[np.intp]


def split(documents: Documents, random: np.random.Generator) -> tuple[Places, Places]:
    """The training and the test set, each shuffled.

    A story, which is a document with its translations, is never split. Stories are stratified by their class and by the
    set of languages that they have.
    """
    _, first_of_story, story = np.unique(documents.story, return_index=True, return_inverse=True)
    stories = len(first_of_story)
    language_bits = np.zeros(stories, np.int32)
    np.bitwise_or.at(language_bits, story, 1 << documents.language)
    strata = documents.label[first_of_story] * (language_bits.max() + 1) + language_bits
    in_training = np.isin(story, first_share(random.permutation(stories), strata, TRAINING_SHARE))
    shuffled = random.permutation(len(documents))
    return shuffled[in_training[shuffled]], shuffled[~in_training[shuffled]]


def first_share(places: Places, strata: NDArray[np.int32], share: float) -> Places:
    """The first `share` of each stratum's places, and at least one. A larger share includes a smaller one."""
    chosen = [places[:0]]
    for stratum in np.unique(strata[places]):
        members = places[strata[places] == stratum]
        chosen.append(members[: max(1, round(share * len(members)))])
    return np.concatenate(chosen)
