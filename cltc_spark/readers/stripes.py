"""Sharing a file that can only be read from its start: each share scans it all and decodes its own stripes."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from cltc_spark.readers.records import Item, Reject, Source
from cltc_spark.readers.streams import Damaged

MAX_STRIPED_SHARES = 8  # more would spend their time scanning
STRIPE_RECORDS = 16

Raw = TypeVar("Raw")


def striped(
    source: Source, numbered: Iterable[tuple[int, Raw]], convert: Callable[[int, Raw], Item | None]
) -> Iterator[Item]:
    """This share's items. Every share meets the damage, if there is any, and the first reports it."""
    parts = min(source.parts, MAX_STRIPED_SHARES)
    if source.part >= parts:
        return
    number = 0
    try:
        for number, raw in numbered:
            if number // STRIPE_RECORDS % parts == source.part and (item := convert(number, raw)) is not None:
                yield item
    except Damaged as damage:
        if source.part == 0:
            yield Reject(number + 1, str(damage), damaged=True)
