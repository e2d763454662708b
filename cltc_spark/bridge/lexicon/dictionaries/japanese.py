"""Which spellings of a JMdict article are headwords. EDICT and FreeDict's Japanese come from JMdict too."""

import re
from collections.abc import Sequence

from cltc_spark.text.scripts import has_han

_USUALLY_KANA = re.compile(r"\(uk\)|usually written using kana")
# The weights against other articles of the same spelling. Both are set by judgement.
_UNCOMMON = 0.2  # of an article that JMdict does not mark as common
_READING = 0.2  # of the kana of a word that is usually in kanji


def japanese_headwords(spellings: Sequence[str], notes: str, *, is_common: bool) -> dict[str, float]:
    """Many words share a reading, so it counts only if the word is common, or is usually written in kana."""
    weight = 1 if is_common else _UNCOMMON
    if not any(map(has_han, spellings)) or _USUALLY_KANA.search(notes):
        return dict.fromkeys(spellings, weight)
    return {word: weight if has_han(word) else _READING for word in spellings if is_common or has_han(word)}
