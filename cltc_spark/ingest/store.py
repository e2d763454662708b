"""The blocks folder of an output: reads what is new into it, and drops what is no longer needed."""

import functools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa
from pyspark import SparkContext

from cltc_spark.engine.jobs import run_each
from cltc_spark.ingest.blocks import is_intact
from cltc_spark.ingest.column_types import result_type
from cltc_spark.ingest.date_orders import DateOrders, choose_orders
from cltc_spark.ingest.input_files import InputFile
from cltc_spark.ingest.kept_columns import CarriedColumns
from cltc_spark.ingest.listing import Listing
from cltc_spark.ingest.manifests import FileSplit, ReadConfig, TaskManifest
from cltc_spark.ingest.planning import plan
from cltc_spark.ingest.row_numbers import id_prefixes, own_id
from cltc_spark.ingest.tasks import ReadTask, TrimTask
from cltc_spark.storage import Storage


@dataclass(frozen=True)
class Ingested:
    """The files of one role, once all of them are in stored blocks."""

    config: ReadConfig
    listing: Listing
    manifests: list[TaskManifest]
    files_read: int  # the others' blocks were there already

    @functools.cached_property
    def files(self) -> list[tuple[InputFile, list[FileSplit]]]:
        """In source order, each with its splits in order."""
        splits: dict[str, list[FileSplit]] = {file.path: [] for file in self.listing.files}
        for split in sorted((split for one in self.manifests for split in one.splits), key=lambda split: split.split):
            splits[split.path].append(split)
        return [(file, splits[file.path]) for file in self.listing.files]

    @functools.cached_property
    def carried_columns(self) -> CarriedColumns:
        splits = [split for _, splits in self.files for split in splits]
        kept = [(name, result_type(split.kept_types[name] for split in splits)) for name in self.config.kept_columns]
        has_dates = self.config.date_column is not None or any(split.has_captures for split in splits)
        return CarriedColumns(pa.schema(kept), has_dates, None if self.id_prefixes else self.config.id_field)

    @functools.cached_property
    def date_orders(self) -> DateOrders:
        if self.config.date_column is None:
            return DateOrders({}, None, None)
        examples = {name: [text for one in own for text in one.date_examples] for name, own in self._by_name.items()}
        return choose_orders(examples, self.config.date_column, self.config.date_order)

    @functools.cached_property
    def id_prefixes(self) -> dict[str, str]:
        return id_prefixes(self._by_name)

    @functools.cached_property
    def _by_name(self) -> dict[str, list[FileSplit]]:
        """The parts of a Spark DataFrame have one name, and count as one table."""
        by_name: dict[str, list[FileSplit]] = {}
        for file, splits in self.files:
            by_name.setdefault(file.name, []).extend(splits)
        return by_name

    def id_notes(self) -> list[str]:
        if not self.id_prefixes:
            return []
        example = own_id(next(iter(self.id_prefixes.values())), "N")
        files = f"{len(self.id_prefixes):,} {self.config.role} files"
        return [f"the ids start again in each of {files}, so all their rows are kept, with ids like {example}"]

    def damaged_files(self) -> list[str]:
        return sorted(file.path for file, splits in self.files if any(split.damaged for split in splits))

    def skipped(self) -> Counter[str]:
        """By reason."""
        skipped = +self.listing.skipped
        for manifest in self.manifests:
            for split in manifest.splits:
                skipped.update(split.skipped)
        return skipped


class BlockStore:
    def __init__(self, storage: Storage, folder: str, run_id: str) -> None:
        self._storage, self._folder, self._run_id = storage, folder, run_id
        self._files = storage.of(folder)

    def ingest(self, spark: SparkContext, inputs: Sequence[tuple[ReadConfig, Listing]]) -> list[Ingested]:
        """Reads the new and changed files of every role, in one Spark job."""
        stored = self._finished_manifests()
        while True:
            plans = [plan(config, listing.files, stored, spark.defaultParallelism) for config, listing in inputs]
            if not (damaged := self._damaged(spark, [one for planned in plans for one in planned.relied_on])):
                break
            stored = [manifest for manifest in stored if manifest.name not in damaged]  # their files are read again
            self._delete_all_but(stored)
        made = self._run(spark, [task for planned in plans for task in planned.tasks])
        ingested = []
        for (config, listing), planned in zip(inputs, plans, strict=True):
            manifests = planned.reused + [manifest for manifest in made if manifest.role == config.role]
            ingested.append(Ingested(config, listing, manifests, planned.files_read))
        return ingested

    def prune(self, used: Sequence[Ingested]) -> None:
        self._delete_all_but([manifest for role in used for manifest in role.manifests])

    def _finished_manifests(self) -> list[TaskManifest]:
        sizes = {entry.name: entry.size for entry in self._files.children(self._folder)}
        manifests = [
            TaskManifest.load(self._storage, f"{self._folder}/{one}") for one in sizes if one.endswith(".json")
        ]
        whole = [one for one in manifests if one and all(sizes.get(block.name) == block.size for block in one.blocks)]
        self._delete_all_but(whole)  # a full disk may be what stopped the last run
        return whole

    def _damaged(self, spark: SparkContext, manifests: Sequence[TaskManifest]) -> set[str]:
        """The names of those with a block whose bytes have changed."""
        storage, folder = self._storage, self._folder
        blocks = [(manifest.name, block.name) for manifest in manifests for block in manifest.blocks]

        def damaged(own: list[tuple[str, str]]) -> list[str]:
            return [owner for owner, name in own if not is_intact(name, storage.of(folder).read(f"{folder}/{name}"))]

        tasks = min(len(blocks), spark.defaultParallelism)
        return set().union(*run_each(spark, damaged, [blocks[start::tasks] for start in range(tasks)]))

    def _delete_all_but(self, manifests: Sequence[TaskManifest]) -> None:
        names = {name for manifest in manifests for name in manifest.file_names}
        for entry in self._files.children(self._folder):
            if entry.name not in names:
                self._files.delete(entry.path)

    def _run(self, spark: SparkContext, tasks: list[ReadTask | TrimTask]) -> list[TaskManifest]:
        storage, folder, run_id = self._storage, self._folder, self._run_id

        def run(numbered: tuple[int, ReadTask | TrimTask]) -> TaskManifest:
            number, task = numbered
            return task.run(storage, folder, f"{run_id}-{number}")

        return run_each(spark, run, list(enumerate(tasks)))
