"""Lists and counts, as messages spell them."""

import json
import re
from collections.abc import Sequence

CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")  # with those that turn the text's direction


def printable(text: str) -> str:
    """One line without control characters, which a file could use to steer the terminal."""
    return CONTROL.sub(" ", text)


def printable_json(value: object) -> str:
    """JSON itself escapes only the ASCII control characters."""
    lines = json.dumps(value, ensure_ascii=False, indent=2).split("\n")
    return "\n".join(CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", line) for line in lines)


def listed(names: Sequence[str], most: int = 10, separator: str = ", ") -> str:
    return separator.join([*names[:most], "..."] if len(names) > most else names)


def joined(names: Sequence[str], conjunction: str = "and") -> str:
    """Gives "de, en and zh"."""
    return f" {conjunction} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
