"""Tells a later header from a row, where files were joined end to end."""

import re

from cltc_spark.readers.columns import CONTENT, folded_name, match_columns
from cltc_spark.readers.records import FIELDS, Schema

_BOM = "\ufeff"
_LONGEST_NAME, _LONGEST_LINE = 64, 400  # characters
_LONGEST_LABEL = 30  # bytes
_NAME = re.compile(r"[^\W\d]\S*( \S+){0,3}(?<![.!?。！？])")  # up to four words that are no number and no sentence


class LaterHeaders:
    """Judges the rows below `names`, the header in force. Known names are its own, the fields' and the user's."""

    def __init__(self, names: list[str], schema: Schema) -> None:
        self._names = _folded(names)
        matches = match_columns(names, schema)
        self._content = next((matches[field][0] for field in CONTENT if field in matches), None)
        self._content_spelling = names[self._content or 0].strip().lower()
        known = {name.strip() for name in (*names, *FIELDS, *schema.columns.values(), *schema.kept)} - {""}
        self._known = set(map(folded_name, known))
        self._spellings = {spelling for name in known for spelling in _spellings(name)}

    def has_known_name(self, row: list[str]) -> bool:
        """A quick test that clears nearly every row."""
        content = self._content
        if len(row) == 1:  # it may be a header that has not been split into its names
            return len(row[0]) <= _LONGEST_LINE and self._content_spelling in row[0].lower()
        if content is not None and content < len(row) and len(row[content]) > _LONGEST_NAME:
            return False
        return not self._spellings.isdisjoint(row)

    def is_certain(self, row: list[str]) -> bool:
        """Whether it repeats the header, is the text's name alone, or has several known names and no values."""
        if not self.has_known_name(row):
            return False
        if _folded(row) == self._names or (len(row) == 1 and self._content_in(row) == 0):
            return True
        return len(self._known.intersection(_folded(row))) > 1 and self._has_only_names(row)

    def is_possible(self, row: list[str]) -> bool:
        """Whether it names the text's column. So does a short row whose label is "text"."""
        return self._content_in(row) is not None and self._has_only_names(row)

    def is_confirmed(self, row: list[str], below: list[str]) -> bool:
        """Whether it is possible, and fits the row `below` better than the header in force does."""
        if not below or not self.is_possible(row):
            return False
        content = self._content_in(row)
        if content == self._content:
            return len(below) == len(row) != len(self._names)
        longest = max(range(len(below)), key=lambda at: len(below[at]))
        is_prose = len(below[longest].split()) > 2 or len(below[longest].encode()) > _LONGEST_LABEL
        return content == longest and (len(row) != len(self._names) or is_prose)

    def at_end_of(self, row: list[str]) -> list[str] | None:
        """The header that a long row runs into, where the file before it had no last line break."""
        last, *extra = row[len(self._names) - 1 :]
        if self._spellings.isdisjoint(extra):
            return None
        first_name = max(filter(last.endswith, self._spellings), key=len, default=None)
        return [first_name, *extra] if first_name and self.is_certain([first_name, *extra]) else None

    def _content_in(self, row: list[str]) -> int | None:
        names = _folded(row)
        if self._content is None or self._names[self._content] not in names:
            return None
        return names.index(self._names[self._content])

    def _has_only_names(self, row: list[str]) -> bool:
        unknown = [name.strip() for name in as_names(row) if folded_name(name) not in self._known]
        return all(len(name) <= _LONGEST_NAME and _NAME.fullmatch(name) for name in unknown if name)


def as_names(row: list[str]) -> list[str]:
    """A BOM in the middle of a file hides the quotation marks of the name that follows it."""
    return [cell.strip(f'{_BOM}" ') if cell.startswith(_BOM) else cell for cell in row]


def _spellings(name: str) -> list[str]:
    """Listing these once is faster than folding each cell of each row."""
    cases = (name, name.lower(), name.upper(), name.title(), name.capitalize())
    return [form.format(case) for case in cases for form in ("{}", " {}", "{} ", " {} ", _BOM + "{}", _BOM + '"{}"')]


def _folded(row: list[str]) -> list[str]:
    return [folded_name(name) for name in as_names(row)]
