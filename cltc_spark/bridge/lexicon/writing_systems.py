"""What the script of a word says about its language."""

import re
from collections.abc import Sequence

from cltc_spark.text.scripts import HAN, HANGUL, KANA

# The first script that a word has, and that one of the languages uses, decides.
_USERS = {re.compile(f"[{KANA}]"): ("ja",), re.compile(f"[{HANGUL}]"): ("ko",), re.compile(f"[{HAN}]"): ("zh", "ja")}
EAST_ASIAN = ("zh", "ja", "ko")


def possible_languages(phrase: str, languages: Sequence[str]) -> list[str]:
    """Those of the languages that the phrase may be in, going by its script. There is at least one."""
    for script, users in _USERS.items():
        if script.search(phrase) and (possible := [language for language in users if language in languages]):
            return possible
    return [language for language in languages if language not in EAST_ASIAN] or list(languages)
