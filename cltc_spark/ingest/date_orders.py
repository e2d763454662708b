"""Whether 03/04/2024 is in March or in April. One task sees too few dates to tell, so it is settled in two steps.

A block stores every reading of each date, and its manifest gives examples. The driver then picks each file's order.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import pyarrow as pa

from cltc_spark.errors import UserError
from cltc_spark.ingest.blocks import Block
from cltc_spark.ingest.dates import read_date
from cltc_spark.ingest.kept_columns import typed_column
from cltc_spark.ingest.manifests import FileSplit
from cltc_spark.settings import DATE_ORDERS

DATE_TYPE = pa.timestamp("us")
_ORDER_NAMES = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
_MEND = "give --date-order dmy, mdy or ymd, or write the dates as 2024-04-03"
_LONGEST_EXAMPLE = 200  # characters; more than any date has


class DateOrders(NamedTuple):
    by_file: dict[str, int]  # places in DATE_ORDERS
    unreadable: str | None  # an example of a cell that gave no date
    note: str | None  # if an order was inferred


def with_dates(block: Block, column: str, splits: Sequence[FileSplit]) -> Block:
    """Adds `dates`, the readings of a kept column. Each split gets one example of each way in which readings agree."""
    texts = [(text or "").strip() for text in typed_column(block, column, pa.string()).to_pylist()]
    for number, text in dict.fromkeys(zip(block.records["split"].to_pylist(), texts, strict=True)):
        examples = splits[number].date_examples
        if text and _pattern(text) not in map(_pattern, examples):
            examples.append(text[:_LONGEST_EXAMPLE])
    dates = pa.array(map(read_date, texts), pa.list_(DATE_TYPE, len(DATE_ORDERS)))
    return replace(block, records=block.records.append_column("dates", dates))


def choose_orders(examples: Mapping[str, Sequence[str]], column: str, given: str | None) -> DateOrders:
    """`examples` are by file. A file's own dates decide its order, or else those of all the files."""
    readable = {file: [text for text in texts if any(read_date(text))] for file, texts in examples.items()}
    if not any(readable.values()):
        found = next((f"{file} has {texts[0]!r}" for file, texts in examples.items() if texts), "it is empty")
        raise UserError(f"--date-column {column} holds no dates ({found}): name another column, or write 2024-04-03")
    if given:
        by_file, note = dict.fromkeys(examples, DATE_ORDERS.index(given)), None
    else:
        everywhere = _fitting_orders({text for texts in readable.values() for text in texts})
        by_file = {file: _order_of(file, texts, everywhere) for file, texts in readable.items()}
        note = _note(readable, by_file)
    unreadable = (text for file, texts in examples.items() for text in texts if not read_date(text)[by_file[file]])
    return DateOrders(by_file, next(unreadable, None), note)


def _order_of(file: str, texts: Sequence[str], everywhere: set[int]) -> int:
    orders = _fitting_orders(texts)
    if not orders:
        mixed = " and ".join(repr(text) for text in texts if not all(read_date(text)))
        raise UserError(f"the dates of {file} are in different orders, as in {mixed}: {_MEND}")
    if _ambiguous(texts, orders):
        orders = orders & everywhere or orders
    if text := _ambiguous(texts, orders):
        days = sorted({moment for order in orders if (moment := read_date(text)[order])})
        spelled = " or ".join(f"{day.day} {day:%B %Y}" for day in days)
        raise UserError(f"the date {text!r} in {file} could be {spelled}: {_MEND}")
    return min(orders)


def _fitting_orders(texts: Collection[str]) -> set[int]:
    return {order for order in range(len(DATE_ORDERS)) if all(read_date(text)[order] for text in texts)}


def _ambiguous(texts: Sequence[str], orders: Collection[int]) -> str | None:
    """The first that these orders read as different dates."""
    return next((text for text in texts if len({read_date(text)[order] for order in orders} - {None}) > 1), None)


def _note(readable: Mapping[str, Sequence[str]], by_file: Mapping[str, int]) -> str | None:
    for file, texts in readable.items():
        if text := _ambiguous(texts, range(len(DATE_ORDERS))):
            order = _ORDER_NAMES[DATE_ORDERS[by_file[file]]]
            return f"{text!r} in {file} was read {order}, as other dates show; --date-order sets the order"
    return None


def _pattern(text: str) -> tuple[int | None, ...]:
    """Which readings exist and which are equal: (0, 1, None) for 03/04/2024, and (0, 0, 0) for 2024-04-03."""
    readings = read_date(text)
    return tuple(readings.index(reading) if reading else None for reading in readings)
