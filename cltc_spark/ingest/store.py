"""The blocks folder of an output: reads what is new into it, and hands all of it to Spark."""

import contextlib
import itertools
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from pyspark import SparkContext

from cltc_spark.engine.jobs import run_each
from cltc_spark.ingest.listing import Listing
from cltc_spark.ingest.manifests import Pack, Reading
from cltc_spark.ingest.parts import Origin, Part, Placed, partitions_for
from cltc_spark.ingest.planning import plan
from cltc_spark.ingest.tasks import ReadTask, TrimTask
from cltc_spark.storage import Storage

SYSTEM_FILE = "hidden or system file"


@dataclass
class FileCounts:
    read: int = 0
    reused: int = 0
    damaged: dict[str, list[str]] = field(default_factory=dict)  # by role
    skipped: Counter[str] = field(default_factory=Counter)


class BlockStore:
    def __init__(self, storage: Storage, folder: str, run_id: str) -> None:
        self.counts = FileCounts()
        self._storage, self._folder, self._run_id = storage, folder, run_id
        self._files = storage.of(folder)
        self._packs: list[Pack] = []

    def read(self, spark: SparkContext, inputs: Sequence[tuple[Reading, Listing]], partitions: int | None) -> Placed:
        stored = self._finished_packs()
        plans = [plan(reading, listing.files, stored, spark.defaultParallelism) for reading, listing in inputs]
        self._packs = [pack for planned in plans for pack in planned.reused]
        self._packs += self._run(spark, [task for planned in plans for task in planned.tasks])

        pieces = [piece for pack in self._packs for piece in pack.pieces]
        self.counts.read = sum(planned.files_read for planned in plans)
        self.counts.reused = sum(len(listing.files) for _, listing in inputs) - self.counts.read
        for reading, _ in inputs:
            own = (piece for pack in self._packs if pack.role == reading.role for piece in pack.pieces)
            self.counts.damaged[reading.role] = sorted({piece.path for piece in own if piece.damaged})
        self.counts.skipped = +Counter({SYSTEM_FILE: sum(listing.system_files for _, listing in inputs)})
        for piece in pieces:
            self.counts.skipped.update(piece.skipped)
        sized = [self._parts(reading.role, listing) for reading, listing in inputs]
        return _spread(spark, sized, partitions)

    def prune(self) -> None:
        """Keeps only what this run used."""
        self._delete_all_but(self._packs)

    def _finished_packs(self) -> list[Pack]:
        sizes = {entry.name: entry.size for entry in self._files.children(self._folder)}
        packs = []
        for name in sizes:
            if name.endswith(".json"):
                with contextlib.suppress(json.JSONDecodeError, UnicodeDecodeError):  # its files are read again
                    packs.append(Pack.load(self._storage, f"{self._folder}/{name}"))
        whole = [pack for pack in packs if all(sizes.get(block.name) == block.size for block in pack.blocks)]
        self._delete_all_but(whole)  # a full disk may be what stopped the last run
        return whole

    def _delete_all_but(self, packs: Sequence[Pack]) -> None:
        kept = {name for pack in packs for name in pack.file_names}
        for entry in self._files.children(self._folder):
            if entry.name not in kept:
                self._files.delete(entry.path)

    def _run(self, spark: SparkContext, tasks: list[ReadTask | TrimTask]) -> list[Pack]:
        storage, folder, run_id = self._storage, self._folder, self._run_id
        named = [(task, f"{run_id}-{number}") for number, task in enumerate(tasks)]
        return run_each(spark, lambda both: both[0].run(storage, folder, both[1]), named)

    def _parts(self, role: str, listing: Listing) -> list[tuple[Part, int]]:
        """A role's blocks in source order, with their sizes."""
        packs = [pack for pack in self._packs if pack.role == role]
        files = {file.path: (rank, file) for rank, file in enumerate(listing.files)}
        lines = {(piece.path, piece.part): piece.lines for pack in packs for piece in pack.pieces}
        lines_before: dict[tuple[str, int], int] = {}
        for path, part in sorted(lines):
            lines_before[path, part] = lines_before[path, part - 1] + lines[path, part - 1] if part else 0
        self_labelled = {piece.path for pack in packs for piece in pack.pieces if piece.has_labels}
        parts = []
        for pack in sorted(packs, key=lambda pack: (files[pack.pieces[0].path][0], pack.pieces[0].part)):
            origins = []
            for piece in pack.pieces:
                rank, file = files[piece.path]
                label = None if piece.path in self_labelled else file.folder_label  # there, a blank label is missing
                origins.append(Origin(file.name, rank, lines_before[piece.path, piece.part], label))
            for block in pack.blocks:
                own = origins[block.first_piece : block.last_piece + 1]
                path = f"{self._folder}/{block.name}"
                parts.append((Part(role, path, own, block.first_piece, self._storage), block.size))
        return parts


def _spread(spark: SparkContext, roles: list[list[tuple[Part, int]]], partitions: int | None) -> Placed:
    """Equal shares of each role."""
    total = sum(size for sized in roles for _, size in sized)
    partitions = partitions or partitions_for(total, max(map(len, roles)), spark.defaultParallelism)
    placed: list[tuple[int, Part]] = []
    for sized in roles:
        ends = list(itertools.accumulate(size for _, size in sized))
        for (part, size), end in zip(sized, ends, strict=True):
            placed.append(((2 * end - size) * partitions // (2 * ends[-1]), replace(part, slot=len(placed))))
    return Placed(spark.parallelize(placed, min(partitions, spark.defaultParallelism)), partitions)
