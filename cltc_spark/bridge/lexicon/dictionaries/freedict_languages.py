"""The two languages of a FreeDict dictionary."""

import functools
import re

from cltc_spark.errors import UserError

_IN_NAME = re.compile(r"(?<![a-z])([a-z]{3})-([a-z]{3})(?![a-z])")
_DETECTED_AS = {"nb": "no", "fil": "tl"}


def freedict_languages(name: str, title: str, named: tuple[str, str] | None) -> tuple[str, str]:
    """From a title such as "German-English FreeDict Dictionary", or else a file's name such as deu-eng.tei.

    The user's `named` pair overrules them, but its order does not.
    """
    found = _in_title(title) or _in_name(name.rpartition("/")[2].rpartition("freedict-")[2])
    if named and set(named) != set(found or ()):
        return named
    if found is None:
        raise UserError(f"cannot tell the languages of {name}: name the headwords' first, as in de,en:{name}")
    return found


def iso_code(code: str) -> str:
    """Gives "de" for "deu" and "ger", as documents have it."""
    import langcodes

    short = str(langcodes.Language.get(code).prefer_macrolanguage().language)
    return _DETECTED_AS.get(short, short)


def _in_title(title: str) -> tuple[str, str] | None:
    codes = _codes_by_name()
    names = "|".join(map(re.escape, sorted(codes, key=len, reverse=True)))
    found = re.search(rf"\b({names}) ?- ?({names})\b", title)
    return _pair(codes[found[1]], codes[found[2]]) if found else None


def _in_name(name: str) -> tuple[str, str] | None:
    import langcodes

    found = _IN_NAME.search(name)
    return _pair(found[1], found[2]) if found and all(map(langcodes.tag_is_valid, found.groups())) else None


def _pair(first: str, second: str) -> tuple[str, str] | None:
    pair = iso_code(first), iso_code(second)
    return pair if pair[0] != pair[1] else None


@functools.cache
def _codes_by_name() -> dict[str, str]:
    from babel import Locale

    return {name: code for code, name in Locale("en").languages.items() if "_" not in code}
