"""Which words and documents the encoder reads. Their number is bounded, so its cost does not grow with the corpus."""

import numpy as np
from numpy.typing import NDArray

from cltc_spark.bridge.encoder.parameters import EncoderParameters
from cltc_spark.maths.arrays import Floats, Integers
from cltc_spark.text.vocabulary import Vocabulary


def in_turns(groups: Integers, shares: Floats, most: int) -> Integers:
    """An order in which the groups take turns, each as often as its share says, for up to `most` items.

    `groups` has each item's group, and `shares` a value for each item's group. A group's items keep their order.
    """
    by_group = np.argsort(groups, kind="stable")
    rank = np.empty(len(groups))
    rank[by_group] = np.arange(len(groups)) - np.searchsorted(groups[by_group], groups[by_group])
    order = np.lexsort((groups, rank / shares))
    return order[rank[order] < most]


def language_shares(documents: Integers, parameters: EncoderParameters) -> Floats:
    return np.asarray((documents + 1.0) ** parameters.language_power)


def chosen_words(
    vocabulary: Vocabulary, is_known: NDArray[np.bool_], documents: Integers, parameters: EncoderParameters
) -> Integers:
    """The columns of each language's commonest terms. `is_known` and `documents` have a value for each language."""
    language = vocabulary.language
    first_unseen = np.array([vocabulary.span(place).start for place in range(len(documents))])
    first_unseen += np.bincount(language[vocabulary.documents > 0], minlength=len(documents))
    is_early = np.arange(len(vocabulary)) < first_unseen[language] + parameters.unseen_words
    columns = np.flatnonzero(is_early & is_known[language])
    shares = language_shares(documents, parameters)
    order = in_turns(language[columns], shares[language[columns]], parameters.words)
    return np.sort(columns[order[: parameters.words]])
