"""Ids that are only row numbers, and so start again in each file. Such files' ids get their path before them.

Each file split's manifest has its lowest ids, with their texts' fingerprints. Files that start at the same id and give
those ids to different texts number their own rows. Files that give them to the same texts repeat each other's rows.
"""

import heapq
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

import pyarrow.compute as pc

from cltc_spark.ingest.blocks import Block
from cltc_spark.ingest.manifests import FileSplit

ID_SEPARATOR = "#id="

# All set by judgement.
_LOWEST = 16  # ids kept of each file: enough that a few edited rows do not decide
_NUMBERED = r"^(.{0,40}?)([0-9]{1,18})$"  # 7, or doc-7
_FIRST_NUMBERS = 10  # rows are numbered from 0, 1 or 2, and the first few may have been removed
_MOST_GAP = 4  # the mean step between a filtered file's row numbers
_LARGEST_START = 100_000  # an id above this is a database's key, unless it is round

_Sample = tuple[tuple[str, int], ...]  # ids in rising order, each with its fingerprint


def own_id(prefix: str, given: str) -> str:
    """The id of a row of a file that numbers its own rows."""
    return f"{prefix}{ID_SEPARATOR}{given}"


def note_lowest_ids(block: Block, splits: Sequence[FileSplit]) -> Block:
    records = block.records
    if records["id"].null_count < len(block):
        is_numbered = pc.and_(pc.match_substring_regex(records["id"], _NUMBERED), records["captured"].is_null())
        numbered = records.select(["split", "id", "fingerprint"]).filter(is_numbered)
        by_split: dict[int, list[tuple[str, int]]] = defaultdict(list)
        for place, key, fingerprint in zip(*(column.to_pylist() for column in numbered.columns), strict=True):
            by_split[place].append((key, fingerprint))
        for place, rows in by_split.items():
            splits[place].lowest_ids = dict(_lowest([*splits[place].lowest_ids.items(), *rows]))
    return block


def id_prefixes(files: Mapping[str, Sequence[FileSplit]]) -> dict[str, str]:
    """For each file that numbers its own rows, the path to put before its ids.

    That is its own, unless it is another export of an earlier file: then it gets that one's, so its rows stay repeats.
    """
    lowest = {name: _lowest(row for one in splits for row in one.lowest_ids.items()) for name, splits in files.items()}
    samples = {name: sample for name, sample in lowest.items() if _could_be_row_numbers(sample)}
    originals = _originals(samples)
    by_start: dict[tuple[str, int], list[str]] = defaultdict(list)
    for name in dict.fromkeys(originals.values()):
        word, number = _parts(samples[name][0][0])
        by_start[word, number if number > _FIRST_NUMBERS else 0].append(name)
    # The later parts of an export go on from its first, so the files beside one that restarts are taken with it.
    places = {
        (posixpath.dirname(name), word)
        for (word, _), names in by_start.items()
        if _share_ids([samples[name] for name in names])
        for name in names
    }
    return {
        name: original
        for name, original in originals.items()
        if (posixpath.dirname(original), _parts(samples[original][0][0])[0]) in places
    }


def _could_be_row_numbers(sample: _Sample) -> bool:
    if not sample:
        return False
    first, last = _parts(sample[0][0])[1], _parts(sample[-1][0])[1]
    return abs(last - first) < _MOST_GAP * len(sample) and (first < _LARGEST_START or first % 1000 <= 1)


def _originals(samples: Mapping[str, _Sample]) -> dict[str, str]:
    """For each file, the first that gives most of their shared ids to the same texts. That may be itself."""
    owners: dict[tuple[str, int], str] = {}
    originals = {}
    for name, sample in samples.items():
        originals[name] = name
        for owner, same in Counter(owners[row] for row in sample if row in owners).most_common(1):
            if 2 * same > len(dict(sample).keys() & dict(samples[owner]).keys()):
                originals[name] = owner
        for row in sample:
            owners.setdefault(row, originals[name])
    return originals


def _share_ids(samples: Sequence[_Sample]) -> bool:
    """One shared id is a plain repeat, unless no file has another."""
    uses = Counter(key for sample in samples for key in dict(sample))
    return uses.total() - len(uses) >= min(2, len(uses))


def _lowest(rows: Iterable[tuple[str, int]]) -> _Sample:
    """Shorter ids come first, which orders numbers by value."""
    return tuple(heapq.nsmallest(_LOWEST, rows, key=lambda row: (len(row[0]), row)))


def _parts(key: str) -> tuple[str, int]:
    word, digits = re.findall(_NUMBERED, key)[0]
    return word, int(digits)
