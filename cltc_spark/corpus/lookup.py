"""One pass that fetches input documents by ids that may have been through a spreadsheet."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pyspark import RDD, Broadcast

from cltc_spark.corpus.batch import Batch, Status
from cltc_spark.corpus.vectorizer import Vectorizer
from cltc_spark.engine.jobs import broadcast, tree_reduce
from cltc_spark.maths.arrays import Floats
from cltc_spark.maths.rows import Rows
from cltc_spark.readers.spreadsheets import NUMBER, number_range, unescape_formula
from cltc_spark.text.tokens import hash_of

_ABRIDGED = re.compile(r"\[id ([0-9a-f]{16})\]$")
_RIVALS = 2  # ids in a cell's range of numbers: enough to tell that it is ambiguous


def abridged_id(shown: str, whole: str) -> str:
    """A cell that stands for the id `whole` without revealing it: any text, and then a hash of the id."""
    return f"{shown} [id {_hash_of_id(whole):016x}]"


class Matches(NamedTuple):
    """The ids that a cell may stand for."""

    spelled: list[str]  # the same text, but for surrounding spaces and the guard against formulas; or its hash
    numeric: list[str]  # up to two that a spreadsheet could have saved as the cell's number


@dataclass(frozen=True)
class Found:
    ids: list[str]
    has_row: NDArray[np.bool_]  # false for a document without a word of the vocabulary
    rows: Rows

    def matches(self, cells: Sequence[str]) -> dict[str, Matches]:
        by_text: dict[str, list[str]] = {}
        for key, trimmed in zip(self.ids, _trimmed(self.ids).to_pylist(), strict=True):
            by_text.setdefault(trimmed, []).append(key)
        by_hash: dict[int | None, list[str]] = {_hash_of_id(key): [key] for key in self.ids}
        in_range = _in_ranges(_trimmed(self.ids), _ranges(cells)).tolist()
        matches = {}
        for cell, places in zip(cells, in_range, strict=True):
            spelled = by_text.get(unescape_formula(cell.strip())) or by_text.get(cell.strip())
            spelled = spelled or by_hash.get(_hash_in(cell), [])
            numeric = [self.ids[place] for place in places if place >= 0]
            matches[cell] = Matches([cell] if cell in spelled else sorted(spelled), numeric)
        return matches


@dataclass(frozen=True)
class _Wanted:
    texts: pa.Array
    ranges: Floats
    hashes: frozenset[int]

    @classmethod
    def of(cls, cells: Sequence[str]) -> Self:
        texts = {text for cell in cells for text in (cell.strip(), unescape_formula(cell.strip()))}
        ranges = _ranges(cells)
        hashes = frozenset(filter(None, map(_hash_in, cells)))
        return cls(pa.array(texts, pa.string()), ranges[~np.isnan(ranges[:, 0])], hashes)

    def among(self, ids: list[str] | pa.ChunkedArray) -> NDArray[np.bool_]:
        trimmed = _trimmed(ids)
        chosen = np.array(pc.is_in(trimmed, self.texts))
        if len(self.ranges):
            places = _in_ranges(trimmed, self.ranges)
            chosen[places[places >= 0]] = True
        if self.hashes:
            whole = ids if isinstance(ids, list) else ids.to_pylist()
            chosen |= np.array([_hash_of_id(key) in self.hashes for key in whole], bool)
        return chosen


def find_documents(batches: RDD[Batch], vectorizer: Broadcast[Vectorizer], cells: Sequence[str]) -> Found:
    """The input documents whose ids the cells may stand for, even if they are copies of another's text."""
    with broadcast(batches.context, _Wanted.of(cells)) as wanted:

        def search(items: Iterable[Batch]) -> Iterator[Found]:
            yield Found([], np.empty(0, bool), vectorizer.value.no_rows())
            yield from (_in_batch(batch, vectorizer.value, wanted.value) for batch in items)

        def combine(first: Found, second: Found) -> Found:
            if not (first.ids and second.ids):
                return first if first.ids else second
            ids, has_row = first.ids + second.ids, np.append(first.has_row, second.has_row)
            kept = wanted.value.among(ids)  # or a rounded number could bring a large part of the input
            rows = Rows.stack([first.rows, second.rows])[kept[has_row]]
            return Found([ids[place] for place in np.flatnonzero(kept)], has_row[kept], rows)

        return tree_reduce(batches.mapPartitions(search), combine)


def _in_batch(batch: Batch, vectorizer: Vectorizer, wanted: _Wanted) -> Found:
    ids, chosen = batch.records["id"], batch.having(Status.ORIGINAL, Status.COPY, Status.NO_WORDS)
    chosen[chosen] = wanted.among(ids.filter(chosen))
    rows, places = vectorizer.rows(batch, chosen) if chosen.any() else (vectorizer.no_rows(), np.empty(0, np.intp))
    return Found(ids.filter(chosen).to_pylist(), np.isin(np.flatnonzero(chosen), places), rows)


def _hash_of_id(key: str) -> int:
    return hash_of("id", key)


def _hash_in(cell: str) -> int | None:
    found = _ABRIDGED.search(cell.strip())
    return int(found[1], 16) if found else None


def _trimmed(ids: list[str] | pa.ChunkedArray) -> pa.Array:
    return pc.utf8_trim_whitespace(pa.array(ids, pa.string()) if isinstance(ids, list) else ids.combine_chunks())


def _ranges(cells: Sequence[str]) -> Floats:
    """Cells × 2, with NaN for a cell that is no spreadsheet's number."""
    return np.array([number_range(cell.strip()) or (np.nan, np.nan) for cell in cells], float).reshape(-1, 2)


def _in_ranges(ids: pa.Array, ranges: Floats) -> NDArray[np.intp]:
    """For each range, the places of the least ids that are numbers in it, padded with -1."""
    places = np.flatnonzero(pc.match_substring_regex(ids, f"^{NUMBER}$"))
    numbers = ids.take(places)
    values = np.asarray(numbers.cast(pa.float64()))
    order = np.asarray(pc.sort_indices(pa.table([values, numbers], ["a", "b"]), [(c, "ascending") for c in "ab"]))
    start, stop = np.searchsorted(values[order], ranges[:, 0]), np.searchsorted(values[order], ranges[:, 1], "right")
    ranks = start[:, None] + np.arange(_RIVALS)
    return np.append(places[order], -1)[np.where(ranks < stop[:, None], ranks, -1)]
