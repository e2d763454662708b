"""What every reader takes and what it yields."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import BinaryIO, Literal, NamedTuple

FIELDS = ("id", "text", "html", "url", "title", "label", "lang", "pair_id")


@dataclass(frozen=True)
class Source:
    """One of the `parts` shares of a file. Together the shares yield each of the file's records once."""

    name: str
    size: int
    open: Callable[[], BinaryIO]  # seekable, and still compressed if the file is
    part: int = 0
    parts: int = 1


@dataclass(frozen=True)
class Schema:
    """How a table's columns become fields."""

    columns: Mapping[str, str] = field(default_factory=dict)  # field -> the user's column name
    needs: tuple[Literal["content", "id", "label"], ...] = ("content",)  # content is `text` or `html`
    advice: str | None = None  # the mend for a wrong header, where the column options are none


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
    captured: int | None = None  # microseconds since 1970, for a capture in a web archive


class Reject(NamedTuple):
    """A record that cannot be read or, if `damaged`, the unreadable rest of a file."""

    number: int
    reason: str
    id: str | None = None
    damaged: bool = False


class Skip(NamedTuple):
    """Something that is no document, such as a WARC request or an image."""

    reason: str


class Span(NamedTuple):
    """Ends a share that numbers its lines from its own start: later shares' numbers follow on from `lines`."""

    lines: int


Item = Record | Reject | Skip | Span
