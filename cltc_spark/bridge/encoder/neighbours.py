"""Each word's nearest words in one language, which serve as its translations."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from cltc_spark.bridge.encoder.parameters import EncoderParameters
from cltc_spark.maths.arrays import Floats, Integers, row_lengths, scaled_rows

_WORDS_AT_ONCE = 2000


class Neighbours(NamedTuple):
    weights: sparse.csr_array  # N: words × candidates, in rows of length one or less
    nearest: Integers  # each word's best candidate, or -1 if none is near enough to be shown


def nearest_words(words: Floats, candidates: Floats, parameters: EncoderParameters) -> Neighbours:
    """Both have rows of length one. N[w,c] ∝ cos(w, c)^`similarity_power` for the `neighbours` best c of each w.

    Some candidates, the hubs, are near to very many words. So they are ranked by CSLS (Conneau et al., 2018):
    cos(w, c) - r(c) / 2, where r(c) is the mean cosine of c with its nearest words.
    """
    count = min(parameters.neighbours, len(candidates))
    sample = words[:: max(1, len(words) // parameters.hub_sample)]
    hubness = np.sort(candidates @ sample.T, axis=1)[:, -parameters.neighbours :].mean(axis=1)

    columns, cosines = np.empty((len(words), count), np.int32), np.empty((len(words), count), np.float32)
    for start in range(0, len(words), _WORDS_AT_ONCE):
        rows = slice(start, start + _WORDS_AT_ONCE)
        scores = words[rows] @ candidates.T - hubness / 2
        columns[rows] = np.argpartition(scores, -count, axis=1)[:, -count:]
        cosines[rows] = np.take_along_axis(scores, columns[rows], 1) + hubness[columns[rows]] / 2

    best = np.arange(len(words)), (cosines - hubness[columns] / 2).argmax(axis=1)
    nearest = np.where(cosines[best] >= parameters.min_gloss_cosine, columns[best], -1)
    values = np.maximum(cosines, 0).ravel() ** parameters.similarity_power
    starts = np.arange(len(words) + 1, dtype=np.int32) * count
    weights = sparse.csr_array((values, columns.ravel(), starts), (len(words), len(candidates)))
    return Neighbours(scaled_rows(weights, 1 / np.maximum(row_lengths(weights), parameters.min_length)), nearest)
