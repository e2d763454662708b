"""Finds the headwords within a compound that the lexicon lacks, such as 股票 and 市场 in 股票市场."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.bridge.lexicon.lexicon import Lexicon
from cltc_spark.text.segmenters import longest_matches
from cltc_spark.text.vocabulary import Vocabulary

_CHARACTER_WEIGHT = 0.3  # one character says less about a compound than a longer part does; set by judgement


def compound_parts(lexicon: Lexicon, vocabulary: Vocabulary, listed: NDArray[np.bool_]) -> sparse.csr_array:
    """P, vocabulary × headwords, for the terms that are not `listed`.

    Each of a compound's n parts weighs 1 / n, times `_CHARACTER_WEIGHT` if it is one character. A row stores its parts
    in reading order.
    """
    columns: list[int] = []
    weights: list[float] = []
    row_lengths = np.zeros(len(vocabulary) + 1, np.int32)
    if span := lexicon.headwords.spans.get("zh"):
        headwords = {word: place for place, word in enumerate(lexicon.headwords.words[span], span.start)}
        for row in np.flatnonzero(~listed & vocabulary.is_in(["zh", lexicon.pivot])).tolist():
            term = vocabulary.terms[row]
            parts = [] if term.isascii() else list(longest_matches(term, headwords))
            columns += (headwords[part] for part in parts)
            weights += ((_CHARACTER_WEIGHT if len(part) == 1 else 1) / len(parts) for part in parts)
            row_lengths[row + 1] = len(parts)
    arrays = (np.array(weights, np.float32), np.array(columns, np.int32), np.cumsum(row_lengths))
    return sparse.csr_array(arrays, shape=(len(vocabulary), len(lexicon.headwords.words)))
