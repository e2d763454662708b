"""Extra sections that a job adds to the report: a table, which the closing summary also prints, and plots."""

import base64
from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup


class Plot(NamedTuple):
    name: str  # of its file
    caption: str
    svg: bytes

    @property
    def data_uri(self) -> Markup:
        """Embeds the plot, so that the page needs no other file."""
        return Markup("data:image/svg+xml;base64,") + base64.b64encode(self.svg).decode()


class Exhibit(NamedTuple):
    name: str  # of its result table, and its anchor in the page
    title: str
    description: str
    table: Sequence[Sequence[str]]  # its first row is the heading
    plots: Sequence[Plot]
