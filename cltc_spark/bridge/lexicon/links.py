"""The weights between the terms of a vocabulary's languages."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.bridge.lexicon.lexicon import Lexicon
from cltc_spark.maths.arrays import for_each_entry, one_hot_rows, scaled_columns
from cltc_spark.maths.ranking import kept_entries, largest_in_rows
from cltc_spark.text.vocabulary import Vocabulary, merge_columns

# Every language is linked with a few others only, the hubs, so that the links grow in step with the languages.
# All four numbers are set by judgement.
_MOST_HUBS = 3  # besides the pivot
_LEAST_HUB_SHARE = 0.05  # of the text of the commonest one
_WORDS_PER_SENSE = 5  # a hub's words that a term of the pivot leads to
_LINKS_PER_WORD = 8  # in each hub


def by_amount_of_text(vocabulary: Vocabulary) -> dict[str, float]:
    """Each language's sum of document frequencies, the largest first."""
    amounts = np.bincount(vocabulary.language, vocabulary.documents, len(vocabulary.languages))
    return {vocabulary.languages[place]: amounts[place] for place in np.argsort(-amounts, kind="stable")}


def hub_languages(lexicon: Lexicon, vocabulary: Vocabulary) -> tuple[str, ...]:
    """The pivot, and the commonest of the lexicon's other languages."""
    amounts = {code: size for code, size in by_amount_of_text(vocabulary).items() if code in lexicon.headwords.spans}
    least = _LEAST_HUB_SHARE * max(amounts.values())
    first, *others = amounts
    return lexicon.pivot, first, *(code for code in others[: _MOST_HUBS - 1] if amounts[code] > least)


def link_weights(
    lexicon: Lexicon, vocabulary: Vocabulary, headwords: sparse.csr_array, hubs: tuple[str, ...]
) -> sparse.csr_array:
    """Vocabulary × vocabulary, with each link once. `headwords`, vocabulary × headwords, is E + P of `Translation`.

    M = max((E + P) V, S), vocabulary × senses, is what each term means. A sense is a spelling, such as a gloss term.
    V is the lexicon's `variant_weights`, and S is 1 for a term's own spelling, since names need no entry.

    A term t has the link M[t,g] with the pivot's term g, and Σ_g M[t,g] M[u,g] with the term u of another hub.
    """
    size, is_pivot = len(vocabulary), vocabulary.is_in([lexicon.pivot])
    spelling, width = lexicon.spellings(vocabulary.table["term"])
    translated = (headwords @ lexicon.variant_weights).tocsr()
    translated.resize(size, width)
    senses = translated.maximum(one_hot_rows(np.where(is_pivot, -1, spelling), width))
    pivot_columns = np.full(width, -1)
    pivot_columns[spelling[is_pivot]] = np.flatnonzero(is_pivot)
    to_pivot = merge_columns(senses, pivot_columns, size).sorted_indices()
    if lexicon.is_bilingual and len(vocabulary.languages) == 2:
        return to_pivot

    across = sparse.csr_array((size, size), dtype=np.float32)
    for hub in hubs[1:]:
        is_hub = vocabulary.is_in([hub])
        of_hub = _rows(senses, is_hub).T.tocsr()
        commonest = largest_in_rows(scaled_columns(of_hub, np.log(2 + vocabulary.documents)), _WORDS_PER_SENSE)
        links = _rows(senses, ~is_hub) @ (of_hub * commonest.sign())
        across += largest_in_rows(links.tocsr(), _LINKS_PER_WORD)
    return (to_pivot + sparse.triu(across.maximum(across.T), format="csr")).tocsr()


def _rows(matrix: sparse.csr_array, chosen: NDArray[np.bool_]) -> sparse.csr_array:
    """The matrix with the other rows emptied."""
    return kept_entries(matrix, for_each_entry(matrix, chosen))
