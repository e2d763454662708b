"""fastText's training files: a document on each line, with `__label__sports` before or after its text."""

import io
import re
from collections.abc import Iterator

from cltc_spark.readers.columns import locate_columns, to_record
from cltc_spark.readers.compression import chunks
from cltc_spark.readers.decoded import as_utf8
from cltc_spark.readers.records import Item, Reject, Schema, Source
from cltc_spark.readers.streams import CHUNK_BYTES, TOO_LARGE, buffered
from cltc_spark.readers.stripes import striped
from cltc_spark.text.pages import MAX_PAGE_BYTES

_NAMES = ("label", "text")
# fastText's own example scripts put " , " after a label, and others a comma.
_LABEL = re.compile(r"(?<![^\s,\ufeff])__label__(\S+?)(?:,(?=__label__)|\s*,(?!\S)|(?!\S))")


def read(source: Source, schema: Schema) -> Iterator[Item]:
    columns = locate_columns(source.name, _NAMES, schema)

    def convert(number: int, line: str | None) -> Item | None:
        if line is None:
            return Reject(number, TOO_LARGE)
        if line.isspace():
            return None
        labels = list(dict.fromkeys(_LABEL.findall(line)))
        text = _LABEL.sub("", line).lstrip("\ufeff").strip()
        return to_record(number, [labels[0] if len(labels) == 1 else labels, text], columns, schema)

    return striped(source, enumerate(_lines(source), 1), convert)


def _lines(source: Source) -> Iterator[str | None]:
    """None stands for a line that is too long to hold."""
    text = io.TextIOWrapper(buffered(as_utf8(chunks(source))), "utf-8", "replace")
    while line := text.readline(MAX_PAGE_BYTES + 1):
        if len(line) <= MAX_PAGE_BYTES:
            yield line
            continue
        while line and not line.endswith("\n"):
            line = text.readline(CHUNK_BYTES)
        yield None
