"""Lists and counts, as messages spell them."""

from collections.abc import Sequence


def listed(names: Sequence[str], most: int = 10, separator: str = ", ") -> str:
    return separator.join([*names[:most], "..."] if len(names) > most else names)


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
