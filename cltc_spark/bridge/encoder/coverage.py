"""Which languages an encoder knows. It gives a vector for any text, so the vectors have to be tested.

The test is on everyday words and names from the Unicode CLDR, which Babel has for several hundred languages.
"""

from collections.abc import Callable, Sequence

import numpy as np

from cltc_spark.maths.arrays import Floats, unit_rows

REFERENCE_LANGUAGE = "en"  # every multilingual encoder knows it
_FEWEST_WORDS = 15  # with fewer, a language cannot be tested; set by judgement

_DAY_PERIODS = ("midnight", "noon", "morning1", "afternoon1", "evening1", "night1")
_UNITS = (
    *(f"duration-{unit}" for unit in ("hour", "night", "day", "week", "month", "year", "century")),
    *("length-foot", "length-light-year", "power-horsepower", "volume-cup", "volume-teaspoon", "volume-drop"),
)
# The world, some of its regions, and countries whose names differ much among the languages.
_TERRITORIES = "001 003 005 015 018 030 145 154 155 CH CI DE EG EU GB GR HU KR NL SE UN US ZA".split()  # noqa: SIM905


def accuracy(encode: Callable[[Sequence[str]], Floats], language: str) -> float:
    """The share of a language's probe words whose nearest English one is their translation.

    It is 0 for a language that has too few. A word that holds its English spelling proves nothing, and is left out.
    """
    if language == REFERENCE_LANGUAGE:
        return 1
    words, english = probe_words(language), probe_words(REFERENCE_LANGUAGE)
    keys = [key for key, word in words.items() if key in english and english[key].lower() not in word.lower()]
    if len(keys) < _FEWEST_WORDS:
        return 0
    own, translations = (encode([side[key] for key in keys]) for side in (words, english))
    similarities = (own - own.mean(axis=0)) @ unit_rows(translations - translations.mean(axis=0)).T
    return float(np.mean(similarities.argmax(axis=1) == np.arange(len(keys))))


def probe_words(language: str) -> dict[str, str]:
    """By CLDR's key. It is empty for a language that CLDR lacks."""
    from babel import Locale, UnknownLocaleError  # only some jobs need it

    try:
        locale = Locale.parse(language)
    except (UnknownLocaleError, ValueError):
        return {}
    periods = locale.day_periods["stand-alone"]["wide"]
    words = {f"day {number}": name for number, name in locale.days["stand-alone"]["wide"].items()}
    words |= {key: periods.get(key) for key in _DAY_PERIODS}
    words |= {key: locale.unit_display_names.get(key, {}).get("long") for key in _UNITS}
    words |= {key: locale.territories.get(key) for key in _TERRITORIES}
    return {key: str(word) for key, word in words.items() if word}
