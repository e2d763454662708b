"""A sample of the documents as marks on a plane."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from markupsafe import Markup, escape
from numpy.typing import NDArray

from cltc_spark.report.examples import headline
from cltc_spark.report.groups import Group

_MOST_MARKS, _MOST_TAGS, _LONGEST_HOVER = 2000, 40, 70
_SIZE, _MARGIN = np.array([600, 440]), 30  # within the map's viewBox
_FEW_MARKS, _SPREAD = 300, 16
# A dot and a triangle, round the pen's place.
_SHAPES = ("m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0", "m0-4.2l4 7h-8z")
_LARGE_SHAPES = ("m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "m0-5.6l5.3 9.3h-10.6z")


class Petal(NamedTuple):
    group: Group
    marks: Markup
    tag: tuple[str, str] | None  # where the topic's number stands


class TopicMap(NamedTuple):
    petals: list[Petal]
    shapes: dict[str, str]  # by language
    documents: int


def topic_map(sample: pa.Table | None, groups: Sequence[Group], languages: Sequence[str]) -> TopicMap | None:
    if sample is None:
        return None
    sample = sample.slice(0, _MOST_MARKS)
    places = _fitted(np.column_stack([sample["map_x"], sample["map_y"]]))
    are_few = len(places) <= _FEW_MARKS
    places += _nudges(len(places)) * (_SPREAD if are_few else _SPREAD / 4)
    topics = np.asarray(sample["cluster"])
    shapes = dict(zip(languages, _LARGE_SHAPES if are_few else _SHAPES, strict=False))
    rows = sample.select(["id", "lang", "title", "excerpt", "cluster"]).to_pydict()
    marks = [
        _mark(dict(zip(rows, values, strict=True)), x, y, shapes)
        for (x, y), *values in zip(places.tolist(), *rows.values(), strict=True)
    ]
    petals = []
    for rank, group in enumerate(groups):
        if len(own := np.flatnonzero(topics == group.answer)):
            x, y = np.median(places[own], axis=0)
            tag = (f"{x:.0f}", f"{y:.0f}") if rank < _MOST_TAGS else None
            petals.append(Petal(group, Markup("".join(marks[row] for row in own)), tag))
    present = {language: shape for language, shape in shapes.items() if language in rows["lang"]}
    return TopicMap(petals, present, len(marks))


def _fitted(places: NDArray[np.float32]) -> NDArray[np.float64]:
    """Each axis fills the map: its distances have no unit to keep."""
    low, high = places.min(axis=0), places.max(axis=0)
    centred = (places - (low + high) / 2) / np.maximum(high - low, 1e-6)
    return np.asarray(_SIZE / 2 + centred * (_SIZE - 2 * _MARGIN) * (1, -1))


def _nudges(count: int) -> NDArray[np.float64]:
    """Clear-cut topics are thin lines on the map, where marks would hide each other and their titles."""
    return np.random.default_rng(0).uniform(-1, 1, (count, 2))


def _mark(row: dict[str, Any], x: float, y: float, shapes: dict[str, str]) -> str:
    """Written here, as a template's loop over thousands of marks is several times slower."""
    hover = escape(f"{headline(row, _LONGEST_HOVER)} (topic {row['cluster']})")
    return f'<path d="M{x:.1f} {y:.1f}{shapes[row["lang"]]}"><title>{hover}</title></path>'
