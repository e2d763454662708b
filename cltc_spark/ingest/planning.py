"""Decides which stored packs still serve, and shares out the files that must be read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cltc_spark.ingest.listing import InputFile
from cltc_spark.ingest.manifests import Pack, Piece, Reading
from cltc_spark.ingest.tasks import ReadTask, TrimTask
from cltc_spark.readers import formats

_FILE_COST = 4 << 10  # opening a file takes about as long as segmenting this many bytes
_LEAST_TASK_BYTES, _MOST_TASK_BYTES = 256 << 10, 32 << 20


@dataclass(frozen=True)
class Plan:
    reused: list[Pack]
    tasks: list[ReadTask | TrimTask]
    files_read: int


def plan(reading: Reading, files: Sequence[InputFile], stored: Sequence[Pack], cores: int) -> Plan:
    listed = {file.path: file for file in files}
    parts_of: dict[str, int] = {}
    done: set[tuple[str, int]] = set()

    def is_current(piece: Piece) -> bool:
        file = listed.get(piece.path)
        unchanged = file is not None and (file.size, file.version) == (piece.size, piece.version)
        return unchanged and piece.recipe == reading.recipe(piece)

    def claim(piece: Piece) -> bool:
        is_new = parts_of.setdefault(piece.path, piece.parts) == piece.parts and (piece.path, piece.part) not in done
        if is_new:
            done.add((piece.path, piece.part))
        return is_new

    packs = [pack for pack in stored if pack.role == reading.role]
    current = {pack.name: [n for n, piece in enumerate(pack.pieces) if is_current(piece)] for pack in packs}
    reused: list[Pack] = []
    tasks: list[ReadTask | TrimTask] = []
    # A run that died may have left a pack beside its trimmed copy. The one with nothing to trim goes first.
    for pack in sorted(packs, key=lambda pack: (len(current[pack.name]) < len(pack.pieces), pack.name)):
        kept = [number for number in current[pack.name] if claim(pack.pieces[number])]
        if len(kept) == len(pack.pieces):
            reused.append(pack)
        elif kept:
            tasks.append(TrimTask(pack, kept))

    shares = []
    for file in files:
        parts = parts_of.get(file.path) or formats.shares(file.path, file.size, cores)
        shares += [(file, part, parts) for part in range(parts) if (file.path, part) not in done]
    tasks += (ReadTask(reading, group) for group in _packed(shares, cores))
    return Plan(reused, tasks, len({file.path for file, _, _ in shares}))


def _packed(shares: list[tuple[InputFile, int, int]], cores: int) -> Iterator[list[tuple[InputFile, int, int]]]:
    """Small files together, in source order. A share of a large file is a task of its own."""
    costs = [_MOST_TASK_BYTES if parts > 1 else file.size + _FILE_COST for file, _, parts in shares]
    target = min(max(sum(costs) / (4 * cores), _LEAST_TASK_BYTES), _MOST_TASK_BYTES)
    start = total = 0
    for place, cost in enumerate(costs):
        if total and total + cost > target:
            yield shares[start:place]
            start, total = place, 0
        total += cost
    if total:
        yield shares[start:]
