"""Scales and ticks, which the column chart and the line chart share."""

import math
from typing import NamedTuple


class Scale(NamedTuple):
    """Maps the values from `low` to `high` linearly to the SVG coordinates from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        fraction = (value - self.low) / (self.high - self.low)
        return round(self.start + fraction * (self.end - self.start), 1)


class Tick(NamedTuple):
    position: float
    label: str


def round_ticks(low: float, high: float, intervals: int, least_step: float = 0) -> list[float]:
    """Two or more evenly spaced values that span `low` to `high`.

    The step is the smallest 1, 2 or 5 times a power of ten that is at least (high - low) / `intervals`.
    """
    rough_step = max((high - low or 1) / intervals, least_step)
    power = 10 ** math.floor(math.log10(rough_step))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough_step)
    first = math.floor(low / step)
    last = max(math.ceil(high / step), first + 1)
    return [step * index for index in range(first, last + 1)]
