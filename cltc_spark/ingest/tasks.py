"""The Spark tasks that store blocks."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from cltc_spark.errors import UserError
from cltc_spark.ingest.blocks import Block, block_name
from cltc_spark.ingest.column_types import ColumnType
from cltc_spark.ingest.date_orders import with_dates
from cltc_spark.ingest.headers import has_label_column
from cltc_spark.ingest.input_files import InputFile
from cltc_spark.ingest.manifests import BlockEntry, FileSplit, ReadConfig, TaskManifest
from cltc_spark.ingest.roles import LABELLED
from cltc_spark.ingest.row_numbers import note_lowest_ids
from cltc_spark.ingest.segmenting import segment
from cltc_spark.maths.tables import with_columns
from cltc_spark.readers import formats
from cltc_spark.readers.records import LineCount, Record, Reject, Schema, Skip
from cltc_spark.storage import Storage
from cltc_spark.text.scripts import HAN

NOT_DOCUMENTS = "table without the needed columns"


class Unread(NamedTuple):
    file: InputFile
    split: int
    splits: int


def schema_for(role: str, columns: dict[str, str], file: InputFile) -> Schema:
    needs_label = role == LABELLED and file.folder_label is None
    return Schema(columns, ("content", "label") if needs_label else ("content",))


@dataclass(frozen=True)
class ReadTask:
    """Reads and segments some file splits."""

    config: ReadConfig
    unread: list[Unread]

    def run(self, storage: Storage, folder: str, name: str) -> TaskManifest:
        config = self.config
        splits = [FileSplit(file.path, file.size, file.version, split, count) for file, split, count in self.unread]
        items = (
            (place, item)
            for place, (unread, split) in enumerate(zip(self.unread, splits, strict=True))
            for item in self._with_kept_cells(self._items(storage, unread.file, split), unread.file, split)
        )
        blocks = segment(items, config.text, keep_text=config.keep_text, kept_columns=config.stored_columns)
        blocks = (note_lowest_ids(_note_chinese(block, splits), splits) for block in blocks)
        if config.date_column:
            blocks = (with_dates(block, config.date_column, splits) for block in blocks)
        entries = _store_blocks(storage, folder, name, blocks)
        for split in splits:
            split.cache_key = config.cache_key(split)
        return TaskManifest(name, config.role, splits, entries).saved(storage, folder)

    def _items(self, storage: Storage, file: InputFile, split: FileSplit) -> Iterator[Record | Reject]:
        """Notes in `split` what the reading shows."""
        skipped: Counter[str] = Counter()
        schema = replace(schema_for(self.config.role, self.config.columns, file), kept=self.config.stored_columns)
        try:
            for item in formats.read(file.source(storage, split.split, split.splits), schema):
                if isinstance(item, Record):
                    split.has_pages |= item.html is not None
                    split.has_label_column |= item.label is not None
                    split.has_captures |= item.captured is not None
                    yield item
                elif isinstance(item, Reject):
                    split.damaged |= item.damaged
                    yield item
                elif isinstance(item, Skip):
                    skipped[item.reason] += 1
                elif isinstance(item, LineCount):
                    split.lines = item.lines
        except UserError:
            if file.is_table:
                raise
            if split.split == 0:
                yield Reject(0, NOT_DOCUMENTS)
        except (PermissionError, FileNotFoundError) as error:
            raise UserError(f"{file.name} cannot be read ({error.strerror}): mend or remove it") from None
        split.skipped = dict(skipped)
        # Other column options could make a table of a file that was read as one document.
        split.may_be_table = formats.is_table(file.path) or not formats.has_telling_name(file.path)
        uses_labels = self.config.role == LABELLED or self.config.keep_text
        if uses_labels and file.is_table and file.folder_label and not split.has_label_column:  # it may be all blank
            split.has_label_column = has_label_column(
                storage, file, self.config.columns, refuse_doubt=self.config.role == LABELLED
            )

    def _with_kept_cells(
        self, items: Iterator[Record | Reject], file: InputFile, split: FileSplit
    ) -> Iterator[Record | Reject]:
        """Adds the cells that the file's folders give, and notes each column's type in `split`."""
        if not self.config.stored_columns:
            yield from items
            return
        from_folders = file.partition_values(self.config.stored_columns)
        types = dict.fromkeys(self.config.stored_columns, ColumnType())
        for item in items:
            cells = from_folders | (item.kept or {})
            for name, cell in cells.items():
                types[name] = types[name].merged(ColumnType.of(cell))
            yield item._replace(kept=cells)
        split.kept_types = {name: found.encoded() for name, found in types.items()}


@dataclass(frozen=True)
class TrimTask:
    """Stores a manifest's blocks again without its changed and deleted files. Nothing is segmented."""

    manifest: TaskManifest
    wanted: list[int]  # places in its splits

    def run(self, storage: Storage, folder: str, name: str) -> TaskManifest:
        entries = _store_blocks(storage, folder, name, self._blocks(storage, folder))
        splits = [self.manifest.splits[place] for place in self.wanted]
        return TaskManifest(name, self.manifest.role, splits, entries).saved(storage, folder)

    def _blocks(self, storage: Storage, folder: str) -> Iterator[Block]:
        new_places = np.full(len(self.manifest.splits), -1, np.int32)
        new_places[self.wanted] = np.arange(len(self.wanted))
        for entry in self.manifest.blocks:
            block = Block.from_bytes(storage.of(folder).read(f"{folder}/{entry.name}"))
            splits = new_places[np.asarray(block.records["split"])]
            if (splits >= 0).any():
                records = with_columns(block.records, split=splits)
                yield replace(block, records=records).take(np.flatnonzero(splits >= 0))


def _note_chinese(block: Block, splits: list[FileSplit]) -> Block:
    """A document in another language may have Chinese words too."""
    is_chinese = np.asarray(pc.match_substring_regex(block.words["word"], f"[{HAN}]"), np.int32)
    has_chinese = (block.counts @ is_chinese > 0) | np.asarray(pc.equal(block.records["lang"], "zh").fill_null(False))
    for place in block.records["split"].filter(has_chinese).unique().to_pylist():
        splits[place].has_chinese = True
    return block


def _store_blocks(storage: Storage, folder: str, name: str, blocks: Iterable[Block]) -> list[BlockEntry]:
    entries: list[BlockEntry] = []
    for block in blocks:
        data, splits = block.to_bytes(), block.records["split"]
        file = block_name(f"{name}-{len(entries)}", data)
        entries.append(BlockEntry(file, len(data), splits[0].as_py(), splits[-1].as_py()))
        storage.write_bytes(f"{folder}/{file}", data)
    return entries
