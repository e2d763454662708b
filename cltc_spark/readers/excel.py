"""xlsx workbooks. Every visible sheet that has the needed columns is read; row numbers run on from sheet to sheet."""

import itertools
from collections.abc import Iterator
from contextlib import suppress

from cltc_spark.readers.columns import (
    locate_columns,
    match_columns,
    missing_field,
    to_record,
)
from cltc_spark.readers.header_rows import HEADER_SEARCH_ROWS, Header, find_header
from cltc_spark.readers.records import Item, Schema, Skip, Source, Untyped
from cltc_spark.readers.streams import Damaged
from cltc_spark.readers.stripes import striped
from cltc_spark.readers.watched import random_access
from cltc_spark.readers.workbooks import sheets


def check(source: Source, schema: Schema) -> None:
    with suppress(Damaged):
        next((item for _, item in _items(source, schema) if not isinstance(item, Skip)), None)


def read(source: Source, schema: Schema) -> Iterator[Item]:
    return striped(source, _items(source, schema), lambda _, item: item)


def _items(source: Source, schema: Schema) -> Iterator[tuple[int, Item]]:
    numbers = itertools.count(1)
    unfit: list[Header] = []
    has_table = False
    with random_access(source) as file:
        for rows in sheets(file):
            first = list(itertools.islice(rows, HEADER_SEARCH_ROWS))
            header = find_header(first, schema)
            if missing_field(match_columns(header.names, schema), schema):
                unfit += [header] if header.names else []
                continue
            has_table = True
            columns = locate_columns(source.name, header.names, schema)
            for at, (row, number) in enumerate(zip(itertools.chain(first, rows), numbers, strict=False)):
                if at > header.position and row != header.names and any(map(str.strip, row)):
                    yield number, to_record(number, row + [Untyped()] * (len(header.names) - len(row)), columns, schema)
    if unfit and not has_table:
        locate_columns(source.name, max(unfit, key=lambda header: header.fit).names, schema)
    for _, number in zip(unfit, numbers, strict=False):
        yield number, Skip("sheet without the needed columns")
