"""Ids that are only row numbers, and so start again in each file. Such files' ids get their path before them.

Each file split's manifest has its lowest ids, with their texts' fingerprints. Files that start at the same id and give
those ids to different texts number their own rows. Files that give them to the same texts repeat each other's rows.
"""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

import pyarrow.compute as pc

from cltc_spark.ingest.blocks import Block
from cltc_spark.ingest.manifests import FileSplit

_LOWEST = 16  # ids kept of each file: enough that a few edited rows do not decide
_NUMBERED = r"^(.{0,40}?)([0-9]{1,18})$"  # 7, or doc-7
_FIRST_NUMBERS = 2  # rows are numbered from 0, from 1, or from 2 under a header

_Sample = tuple[tuple[str, int], ...]  # ids in rising order, each with its fingerprint


def own_id(prefix: str, given: str) -> str:
    """The id of a row of a file that numbers its own rows."""
    return f"{prefix}#id={given}"


def note_lowest_ids(block: Block, splits: Sequence[FileSplit]) -> Block:
    records = block.records.select(["split", "id", "fingerprint", "captured"])
    if records["id"].null_count < len(block):
        numbered = records.filter(
            pc.and_(pc.match_substring_regex(records["id"], _NUMBERED), records["captured"].is_null())
        )
        by_split: dict[int, list[tuple[str, int]]] = defaultdict(list)
        for place, key, fingerprint in zip(*(column.to_pylist() for column in numbered.columns[:3]), strict=True):
            by_split[place].append((key, fingerprint))
        for place, rows in by_split.items():
            splits[place].lowest_ids = dict(_lowest([*splits[place].lowest_ids.items(), *rows]))
    return block


def id_prefixes(files: Mapping[str, Sequence[FileSplit]]) -> dict[str, str]:
    """For each file that numbers its own rows, the path to put before its ids.

    That is its own, unless it is a copy of an earlier file: then it gets that one's, and its rows stay repeats.
    """
    by_start: dict[tuple[str, int], dict[_Sample, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name, splits in files.items():
        if sample := _lowest(row for split in splits for row in split.lowest_ids.items()):
            by_start[_start(sample[0][0])][sample].append(name)
    return {
        name: copies[0]
        for (word, _), samples in by_start.items()
        if _restart(samples, fewest=2 if word else 1)
        for copies in samples.values()
        for name in copies
    }


def _restart(samples: Iterable[_Sample], fewest: int) -> bool:
    """Whether shared ids have different texts more often than the same, and at least `fewest` times."""
    rows = Counter(row for sample in samples for row in sample)
    texts = Counter(key for key, _ in rows)
    different, same = texts.total() - len(texts), rows.total() - len(rows)
    return different > same and different >= fewest


def _lowest(rows: Iterable[tuple[str, int]]) -> _Sample:
    """Shorter ids come first, which orders numbers by value."""
    return tuple(heapq.nsmallest(_LOWEST, rows, key=lambda row: (len(row[0]), row)))


def _start(lowest: str) -> tuple[str, int]:
    word, digits = re.findall(_NUMBERED, lowest)[0]
    return word, 0 if int(digits) <= _FIRST_NUMBERS else int(digits)
