"""The lines of delimited text, with a view of those before and after the row that is being read."""

import io
import sys
from collections import deque
from collections.abc import Iterator, Sequence

from cltc_spark.readers.streams import CHUNK_BYTES, Damaged, buffered
from cltc_spark.text.pages import MAX_PAGE_BYTES


class RowTooLarge(Exception):
    pass


class Lines:
    """Feeds a CSV parser, and keeps the current row's lines so that they can be read again."""

    def __init__(self, utf8: Iterator[bytes]) -> None:
        self._text = io.TextIOWrapper(buffered(utf8), "utf-8", "replace", newline="")
        self._ahead: deque[str] = deque()
        self._damage: Damaged | None = None
        self._size = 0
        self.of_row: list[str] = []
        self.ran_out = False
        self.most_lines = sys.maxsize  # of one row

    def __iter__(self) -> "Lines":
        return self

    def __next__(self) -> str:
        line = self._read(MAX_PAGE_BYTES + 1)
        if not line:
            self.ran_out = True
            raise StopIteration
        self.of_row.append(line)
        self._size += len(line)
        if self._size > MAX_PAGE_BYTES or len(self.of_row) > self.most_lines:
            raise RowTooLarge
        return line

    def start_row(self) -> None:
        self.of_row, self._size, self.ran_out = [], 0, False

    def unread(self, lines: Sequence[str]) -> None:
        self._ahead.extendleft(reversed(lines))

    def peek(self, count: int) -> list[str]:
        """The next lines. Damage among them is raised only when the parser reaches it."""
        try:
            while len(self._ahead) < count and not self._damage and (line := self._text.readline(MAX_PAGE_BYTES + 1)):
                self._ahead.append(line)
        except Damaged as damage:
            self._damage = damage
        return [self._ahead[at] for at in range(min(count, len(self._ahead)))]

    def drop(self, count: int) -> None:
        """Passes over lines that `peek` has shown."""
        for _ in range(count):
            self._ahead.popleft()

    def skip_rest_of_row(self) -> None:
        """The row ends at the first line break outside quotes."""
        quotes, line = sum(line.count('"') for line in self.of_row), self.of_row[-1]
        while line and (quotes % 2 or not line.endswith(("\n", "\r"))):
            line = self._read(CHUNK_BYTES)
            quotes += line.count('"')
        if quotes % 2:
            raise Damaged("ends inside a quoted cell")

    def _read(self, limit: int) -> str:
        if self._ahead:
            return self._ahead.popleft()
        if self._damage:
            raise self._damage
        return self._text.readline(limit)
