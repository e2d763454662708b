"""What every reader takes and what it yields."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, BinaryIO, NamedTuple


@dataclass(frozen=True)
class Source:
    """One split of a file. Together the file's splits yield each of its records once."""

    name: str
    size: int
    open: Callable[[], BinaryIO]  # still compressed if the file is
    split: int = 0
    splits: int = 1
    is_seekable: bool = True  # false for a member of an archive


@dataclass(frozen=True)
class Schema:
    """How a table's columns become fields."""

    columns: Mapping[str, str] = field(default_factory=dict)  # field -> the user's column name
    needs: tuple[str, ...] = ("content",)  # the fields that a table must have; "content" is `text` or `html`
    advice: str | None = None  # the mend for a wrong header, where no column option applies
    kept: tuple[str, ...] = ()  # the user's own columns, which a record carries if its table has them


class Untyped(str):
    """A kept cell whose file gives it no type, as in CSV. It may spell a number, a truth value or a date."""


class Record(NamedTuple):
    """A document as its file gives it. A field that is missing or blank is None."""

    number: int  # line, row or archive record, from 1; 0 where the file is the document
    id: str | None = None
    text: str | None = None
    html: str | None = None
    url: str | None = None
    title: str | None = None
    label: str | None = None
    lang: str | None = None
    pair_id: str | None = None
    captured: int | None = None  # microseconds since 1970, for a capture in a web archive; 0 if its date is unreadable
    kept: dict[str, Any] | None = None  # cells by column: Python values, `Untyped` text or Arrow scalars


FIELDS = tuple(name for name in Record._fields if name not in ("number", "captured", "kept"))  # those that are text


class Reject(NamedTuple):
    """A record that cannot be read or, if `damaged`, the unreadable rest of a file."""

    number: int
    reason: str
    id: str | None = None
    damaged: bool = False
    kept: dict[str, Any] | None = None


class Skip(NamedTuple):
    """Something that is no document, such as a WARC request or an image."""

    reason: str


class LineCount(NamedTuple):
    """Ends a split that numbers its lines from its own start: later splits' numbers follow on from `lines`."""

    lines: int


Item = Record | Reject | Skip | LineCount
