"""The paper's first stage (section 3.1): P(w_f|c) from the source language's model and the lexicon.

`pairs` is source words × target words, with 1 for each translation. Results are target words × classes, and a word
without a translation gets probability 0.
"""

import numpy as np
from scipy import sparse

from cltc_spark.classify.paper.naive_bayes import word_probabilities
from cltc_spark.classify.parameters import PAPER_PARAMETERS, PaperParameters
from cltc_spark.maths.arrays import Floats


def direct_transfer(source: Floats, pairs: sparse.csr_array) -> Floats:
    """Equation 1: P(w_f|c) = Σ_e P(w_e|c) P(w_f|w_e), where each of a word's n translations has P(w_f|w_e) = 1/n.

    `source` is P(w_e|c), source words × classes. Each class is then scaled to sum to one, or the classes that the
    lexicon covers best would be favoured.
    """
    return _normalised_columns(_uniform_rows(pairs).T @ source)


def em_transfer(
    source_counts: Floats, pairs: sparse.csr_array, parameters: PaperParameters = PAPER_PARAMETERS
) -> Floats:
    """P(w_f|c) by EM, starting from equation 1. `source_counts` is N(w_e, c), source words × classes.

        E-step, equation 2:   P(w_f|w_e, c) = P(w_f|c) P(w_e|w_f) / Σ_f P(w_f|c) P(w_e|w_f)
        M-step, equation 4:   P(w_f|c) ∝ Σ_e N(w_e, c) P(w_f|w_e, c)

    P(w_e|w_f) stays uniform over a word's translations. Updating it by equation 3 would make every round return the
    probabilities that it was given.
    """
    source_given_target = _uniform_rows(pairs.T.tocsr())
    target = direct_transfer(source_counts, pairs)
    for _ in range(parameters.translation_rounds):
        denominators = source_given_target.T @ target  # of equation 2
        ratios = np.divide(source_counts, denominators, out=np.zeros_like(source_counts), where=denominators > 0)
        previous, target = target, _normalised_columns(target * (source_given_target @ ratios))
        if np.abs(target - previous).max(initial=0) < parameters.translation_tolerance:
            break
    return target


def smoothed(target: Floats, source_counts: Floats, pairs: sparse.csr_array) -> Floats:
    """Add-one smoothing of `em_transfer`'s result, since EM drives unlikely translations to zero.

    It is equation 6 over the words that have a translation, with N(w_f, c) = P(w_f|c) Σ_e N(w_e, c).
    """
    is_linked_source, is_linked_target = pairs.sum(axis=1) > 0, pairs.sum(axis=0) > 0
    expected_counts = target[is_linked_target] * source_counts[is_linked_source].sum(axis=0)
    result = np.zeros_like(target)
    result[is_linked_target] = word_probabilities(expected_counts)
    return result


def _uniform_rows(pairs: sparse.csr_array) -> sparse.csr_array:
    return sparse.diags_array(1 / np.maximum(1, np.diff(pairs.indptr))) @ pairs


def _normalised_columns(values: Floats) -> Floats:
    return np.asarray(values / np.maximum(values.sum(axis=0), np.finfo(float).tiny))
