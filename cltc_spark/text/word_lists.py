"""wordfreq's short lists, which have the words that occur at least once in a million."""

import numpy as np
from numpy.typing import NDArray

_WORDFREQ_CODES = {"bs": "sh", "hr": "sh", "no": "nb", "tl": "fil"}


def word_list(language: str) -> tuple[list[str], NDArray[np.float64]]:
    """The words, commonest first, and each one's share of running text. Empty for a language that wordfreq lacks."""
    import wordfreq  # many jobs do not need it

    path = wordfreq.available_languages("small").get(_WORDFREQ_CODES.get(language, language))
    bands = wordfreq.read_cBpack(path) if path else []  # its other functions keep each list in memory for good
    frequencies = [wordfreq.cB_to_freq(-place) for place in range(len(bands))]
    return [word for band in bands for word in band], np.repeat(frequencies, list(map(len, bands)))
