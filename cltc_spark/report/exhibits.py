"""Results that a job lays out itself, for the report and the closing summary."""

import base64
from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup


class Plot(NamedTuple):
    name: str  # of its file
    caption: str
    svg: bytes

    @property
    def address(self) -> Markup:
        """The picture itself, so that the page needs no other file."""
        return Markup("data:image/svg+xml;base64,") + base64.b64encode(self.svg).decode()


class Exhibit(NamedTuple):
    name: str
    title: str
    about: str
    table: Sequence[Sequence[str]]  # its first row is the heading
    plots: Sequence[Plot]
