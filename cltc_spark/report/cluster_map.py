"""The scatter plot of a sample of the clustered documents. `map.html` draws it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from markupsafe import Markup, escape
from numpy.typing import NDArray

from cltc_spark.output.stats import RunStats
from cltc_spark.report.display import language_name
from cltc_spark.report.documents import headline
from cltc_spark.report.groups import Group

_MOST_MARKS, _MOST_LABELS = 2000, 40
_SIZE, _MARGIN = np.array([600, 440]), 30  # within the map's viewBox
_FEW_MARKS = 300  # up to this many, marks are larger and get more jitter
_JITTER, _LARGE_JITTER = 4, 10
_LABEL_GAP = np.array([26, 18])  # the room that a cluster's id takes
_LABEL_RISE = np.array([0, 13])  # above its mark, or an id would hide a tight cluster
_LABEL_REACH = 60  # an id stands where most of its cluster's marks lie within this distance
# Relative SVG paths for the commonest languages: a dot, a triangle, a square, a diamond and an upturned triangle.
_SHAPES = (
    *("m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0", "m0-4.2l4 7h-8z", "m-2.7-2.7h5.4v5.4h-5.4z"),
    *("m0-4l3.4 4-3.4 4-3.4-4z", "m0 4.2l4-7h-8z"),
)
_LARGE_SHAPES = (
    *("m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "m0-5.6l5.3 9.3h-10.6z", "m-3.6-3.6h7.2v7.2h-7.2z"),
    *("m0-5.3l4.5 5.3-4.5 5.3-4.5-5.3z", "m0 5.6l5.3-9.3h-10.6z"),
)
_OTHER_SHAPE = "m-1-4h2v3h3v2h-3v3h-2v-3h-3v-2h3z"  # a cross


class ClusterMarks(NamedTuple):
    group: Group
    marks: Markup
    label_position: tuple[str, str] | None  # of the cluster's id; only the largest clusters show it, if there is room


class ClusterMap(NamedTuple):
    clusters: list[ClusterMarks]
    shapes: dict[str, str]  # by the language's name
    documents: int


def cluster_map(stats: RunStats, groups: Sequence[Group], places: Mapping[str, int]) -> ClusterMap | None:
    """`places` has each id's place in the list of documents, where its mark leads."""
    if stats.sample is None:
        return None
    sample, sizes = stats.sample.slice(0, _MOST_MARKS), stats.by_language()
    languages = sorted(sizes, key=lambda language: (-sizes[language], language))
    are_few = sample.num_rows <= _FEW_MARKS
    positions = _positions(sample, _LARGE_JITTER if are_few else _JITTER)
    shapes = dict(zip(languages, _LARGE_SHAPES if are_few else _SHAPES, strict=False))
    rows = sample.select(["id", "lang", "title", "excerpt", "cluster"]).to_pylist()
    marks = [
        _mark(row, x, y, shapes.get(row["lang"], _OTHER_SHAPE), places.get(row["id"]))
        for row, (x, y) in zip(rows, positions.tolist(), strict=True)
    ]
    assignments = np.asarray(sample["cluster"])
    clusters, labelled = [], np.empty((0, 2))
    for rank, group in enumerate(groups):
        if len(members := np.flatnonzero(assignments == group.answer)):
            label = _label_place(positions[members] - _LABEL_RISE, labelled)[: int(rank < _MOST_LABELS)]
            labelled = np.vstack([labelled, label])
            label_position = next(((f"{x:.0f}", f"{y:.0f}") for x, y in label), None)
            clusters.append(ClusterMarks(group, Markup("".join(marks[row] for row in members)), label_position))
    present = {row["lang"] for row in rows}
    legend = {language_name(language): shape for language, shape in shapes.items() if language in present}
    if present - shapes.keys():
        legend["Other languages"] = _OTHER_SHAPE
    return ClusterMap(clusters, legend, len(marks))


def _positions(sample: pa.Table, jitter: float) -> NDArray[np.float64]:
    """Documents × 2 SVG coordinates. Each axis is stretched to fill the map, as distances have no unit.

    Documents that are nearly alike have one place, where their marks would cover each other without the jitter.
    """
    points = np.column_stack([sample["map_x"], sample["map_y"]])
    low, high = points.min(axis=0), points.max(axis=0)
    centred = (points - (low + high) / 2) / np.maximum(high - low, 1e-6)
    positions = _SIZE / 2 + centred * (_SIZE - 2 * _MARGIN) * (1, -1)  # SVG's y points down
    return np.asarray(positions + jitter * np.random.default_rng(0).uniform(-1, 1, points.shape))


def _label_place(marks: NDArray[np.float64], labelled: NDArray[np.float64]) -> NDArray[np.float64]:
    """1 × 2: the mark with the most others near it, of those that are clear of the earlier labels. 0 × 2 if none is.

    A cluster may lie in several parts, with another cluster at its middle.
    """
    free = marks[(np.abs(marks[:, None] - labelled) / _LABEL_GAP).max(axis=2).min(axis=1, initial=np.inf) > 1]
    distances = np.hypot(free[:, :1] - marks[:, 0], free[:, 1:] - marks[:, 1])
    closeness = np.maximum(0, 1 - distances / _LABEL_REACH).sum(axis=1)
    return np.asarray(free[np.argsort(-closeness, kind="stable")[:1]])


def _mark(row: Mapping[str, Any], x: float, y: float, shape: str, place: int | None) -> str:
    """Written here, as a template's loop over thousands of marks is several times slower."""
    tooltip = escape(f"{headline(row)} (topic {row['cluster']})")
    leads_to = "" if place is None else f' data-filter="document={place}"'
    return f'<path d="M{x:.1f} {y:.1f}{shape}"{leads_to}><title>{tooltip}</title></path>'
