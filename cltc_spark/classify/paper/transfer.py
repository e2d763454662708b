"""Wu and Lu's first stage: a naive Bayes model carried through the lexicon.

`pairs` is source words × target words, with 1 for each translation. Words without one get probability 0.
"""

import numpy as np
from scipy import sparse

from cltc_spark.classify.naive_bayes import word_probabilities
from cltc_spark.maths.arrays import Floats

TRANSLATION_ROUNDS = 20
_TOLERANCE = 1e-9


def direct_transfer(source: Floats, pairs: sparse.csr_array) -> Floats:
    """Equation 1, where each of a word's n translations has the probability 1/n."""
    return _renormalised(_uniform(pairs).T @ source)


def em_transfer(source: Floats, pairs: sparse.csr_array, rounds: int = TRANSLATION_ROUNDS) -> Floats:
    """Equations 2 and 4 by turns, with P(w_e|w_f) held uniform. With equation 3 they would change nothing.

    `source` is N(w_e, c).
    """
    back = _uniform(pairs.T.tocsr())
    target = direct_transfer(source, pairs)
    for _ in range(rounds):
        explained = back.T @ target  # the denominator of equation 2
        ratios = np.divide(source, explained, out=np.zeros_like(source), where=explained > 0)
        target, before = _renormalised(target * (back @ ratios)), target
        if np.abs(target - before).max(initial=0) < _TOLERANCE:
            break
    return target


def smoothed(target: Floats, source_counts: Floats, pairs: sparse.csr_array) -> Floats:
    """Add-one smoothing of the counts that equation 4 expects, since EM drives unlikely translations to zero."""
    translated = pairs.sum(axis=0) > 0
    result = np.zeros_like(target)
    result[translated] = word_probabilities(target[translated] * source_counts[pairs.sum(axis=1) > 0].sum(axis=0))
    return result


def _uniform(pairs: sparse.csr_array) -> sparse.csr_array:
    return sparse.diags_array(1 / np.maximum(1, np.diff(pairs.indptr))) @ pairs


def _renormalised(probabilities: Floats) -> Floats:
    """Or the classes that the lexicon covers best would be favoured."""
    return np.asarray(probabilities / np.maximum(probabilities.sum(axis=0), np.finfo(float).tiny))
