"""Splitting a file that can only be read from its start: each split scans it all and decodes its own stripes."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from cltc_spark.readers.records import Item, Reject, Source
from cltc_spark.readers.streams import Damaged

MAX_STRIPED_SPLITS = 8  # more would spend their time scanning
STRIPE_RECORDS = 16

Raw = TypeVar("Raw")


def striped(
    source: Source, numbered: Iterable[tuple[int, Raw]], convert: Callable[[int, Raw], Item | None]
) -> Iterator[Item]:
    """This split's items. Every split meets the damage, if there is any, and the first reports it."""
    splits = min(source.splits, MAX_STRIPED_SPLITS)
    if source.split >= splits:
        return
    number = 0
    try:
        for number, raw in numbered:
            if number // STRIPE_RECORDS % splits == source.split and (item := convert(number, raw)) is not None:
                yield item
    except Damaged as damage:
        if source.split == 0:
            yield Reject(number + 1, str(damage), damaged=True)
