"""The default method's arithmetic. A word's *mass* in a class is its summed weight in that class's documents.

Arrays over words keep the documents' type, since float32 halves their time and memory.
"""

import numpy as np
from scipy import sparse

from cltc_spark.maths.arrays import Floats, for_each_entry, with_values

_TRANSFER_SMOOTHING = 0.9
_SMALLEST_CLASS = 0.02  # of the mean. An absent class, blown up to full size, would be a copy of another
_TINY = 1e-12  # keeps an empty class or document from dividing by zero


def document_frequencies(documents: sparse.csr_array) -> Floats:
    return np.bincount(documents.indices, minlength=documents.shape[1]).astype(np.float64)


def rarities(documents: sparse.csr_array) -> Floats:
    """Inverse document frequencies, which are positive even for a word that is in every document."""
    return np.asarray(np.log((documents.shape[0] + 1) / (document_frequencies(documents) + 0.5)), documents.dtype)


def balance(mass: Floats) -> Floats:
    """Factors that give each class the same total, so that a class does not win words by being large."""
    totals = np.ones(len(mass), mass.dtype) @ mass
    return np.asarray(totals.mean() / np.maximum(totals, _SMALLEST_CLASS * totals.mean() + _TINY))


def affinities(mass: Floats, smoothing: float) -> Floats:
    """Each class's share of each word, less an even share. `smoothing` is the mass of an imagined even use."""
    balanced = mass * balance(mass)
    return _centred(balanced) / (_row_sums(balanced)[:, None] + smoothing)


def held_out_scores(documents: sparse.csr_array, membership: Floats, mass: Floats, smoothing: float) -> Floats:
    """Each document's score by the affinities that `mass` would give without that document.

    A document that votes for itself never changes class. Its own part of `mass` is `document × membership`, which
    can be taken out of both sides of the affinity without an array of entries × classes.
    """
    factors = balance(mass)
    balanced, own = mass * factors, (membership * factors).astype(mass.dtype)
    totals = _row_sums(balanced) + smoothing
    others = totals[documents.indices] - documents.data * for_each_entry(documents, own.sum(axis=1))
    shares = documents.data / others
    own_share = with_values(documents, shares * documents.data).sum(axis=1)
    return _centred(with_values(documents, shares) @ balanced - own_share[:, None] * own)


def translated(mass: Floats, lexicon: sparse.csr_array) -> Floats:
    """Each word's mass plus that of its translations. `lexicon` holds each link once, in either direction."""
    links = (lexicon + lexicon.T).astype(mass.dtype)
    ambiguity = np.sqrt(np.maximum(links.sum(axis=1), _TINY))  # many senses must not add up to much evidence
    return np.asarray(mass + links @ mass / ambiguity[:, None])


def first_weights(mass: Floats) -> Floats:
    """Affinities in which the telling words count most, and every class speaks equally loudly.

    The faint leanings of everyday words come from the corpus's style and from wrong senses. Summed over a
    document, they would outvote its topic.
    """
    weights = affinities(mass, _TRANSFER_SMOOTHING)
    weights *= np.linalg.norm(weights, axis=1, keepdims=True)
    usage = mass @ balance(mass)
    loudness = np.sqrt(usage @ weights**2 / max(usage.sum(), _TINY))
    return _centred(weights / np.maximum(loudness, _TINY))


def spread(scores: Floats) -> float:
    """The root mean square."""
    return float(np.sqrt(np.square(scores).sum() / max(1, scores.size))) + _TINY


def _centred(scores: Floats) -> Floats:
    return np.asarray(scores - _row_sums(scores)[:, None] / scores.shape[1])


def _row_sums(narrow: Floats) -> Floats:
    return np.asarray(narrow @ np.ones(narrow.shape[1], narrow.dtype))  # faster than `sum` over a few columns
