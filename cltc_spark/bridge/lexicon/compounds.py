"""Finds the headwords within a compound that the lexicon lacks, such as 股票 and 市场 in 股票市场."""

from collections.abc import Callable, Container

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.bridge.lexicon.lexicon import Lexicon
from cltc_spark.text.scripts import has_han
from cltc_spark.text.segmenters import longest_matches
from cltc_spark.text.vocabulary import Vocabulary

_CHARACTER_WEIGHT = 0.3  # one character says less about a compound than a longer part does; set by judgement
# In letters, and set by judgement. A shorter part is mostly there by chance.
_SHORTEST_PART, _LONGEST_JOINT = 4, 3

Splitter = Callable[[str, Container[str]], list[str]]  # from a term and the headwords to its parts


def compound_parts(lexicon: Lexicon, vocabulary: Vocabulary, listed: NDArray[np.bool_]) -> sparse.csr_array:
    """P, vocabulary × headwords, for the terms that are not `listed`.

    Each of a compound's n parts weighs 1 / n, times `_CHARACTER_WEIGHT` if it is one character. A row stores its parts
    in reading order.
    """
    found: dict[int, list[int]] = {}
    for language, span in lexicon.headwords.spans.items():
        split = _SPLITTERS.get(language)
        if split and (split is not _alphabetic_parts or lexicon.splits_alphabetic):
            headwords = {term: place for place, term in enumerate(lexicon.headwords.terms[span], span.start)}
            hosts = [language, lexicon.pivot] if language == "zh" else [language]
            for row in np.flatnonzero(~listed & vocabulary.is_in(hosts)).tolist():
                found[row] = [headwords[part] for part in split(vocabulary.terms[row], headwords)]
    rows, terms = sorted(found), lexicon.headwords.terms
    columns = [part for row in rows for part in found[row]]
    weights = [
        (_CHARACTER_WEIGHT if len(terms[part]) == 1 else 1) / len(found[row]) for row in rows for part in found[row]
    ]
    row_lengths = np.zeros(len(vocabulary) + 1, np.int32)
    row_lengths[1:][rows] = [len(found[row]) for row in rows]
    arrays = (np.array(weights, np.float32), np.array(columns, np.int32), np.cumsum(row_lengths))
    return sparse.csr_array(arrays, shape=(len(vocabulary), len(terms)))


def _chinese_parts(term: str, headwords: Container[str]) -> list[str]:
    return [] if term.isascii() else list(longest_matches(term, headwords))


def _japanese_parts(term: str, headwords: Container[str]) -> list[str]:
    """Kana spell sounds, so one or two of them are no part."""
    return [part for part in _chinese_parts(term, headwords) if has_han(part) or len(part) > 2]


def _korean_parts(term: str, headwords: Container[str]) -> list[str]:
    return [part for part in _chinese_parts(term, headwords) if len(part) > 1]


def _alphabetic_parts(term: str, headwords: Container[str]) -> list[str]:
    """The fewest stems that make up the whole term, the last as long as possible: arbeit and markt in arbeitsmarkt.

    A few letters may follow each but the last, such as a linking s or an ending that its stem has lost.
    """
    best: dict[int, list[str]] = {0: []}  # by the place where the next part starts
    whole: list[list[str]] = []
    for start in range(len(term) - _SHORTEST_PART + 1):
        for end in range(start + _SHORTEST_PART, len(term) + 1) if start in best else ():
            if term[start:end] in headwords:
                parts = [*best[start], term[start:end]]
                if end == len(term):
                    whole.append(parts)
                for following in range(end, end + _LONGEST_JOINT + 1):
                    best[following] = min(parts, best.get(following, parts), key=len)
    return min(whole, key=len, default=[])


_SPLITTERS: dict[str, Splitter] = {
    "zh": _chinese_parts,
    "ja": _japanese_parts,
    "ko": _korean_parts,
    # The languages that write their compounds as one word.
    **dict.fromkeys(["af", "da", "de", "et", "fi", "hu", "is", "nl", "no", "sv"], _alphabetic_parts),
}
