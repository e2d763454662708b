"""The tasks that make packs."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from cltc_spark.errors import UserError
from cltc_spark.ingest.blocks import Block
from cltc_spark.ingest.listing import InputFile
from cltc_spark.ingest.manifests import LABELLED, Pack, Piece, Reading, StoredBlock
from cltc_spark.ingest.segmenting import segment
from cltc_spark.maths.tables import with_columns
from cltc_spark.readers import formats
from cltc_spark.readers.records import Record, Reject, Schema, Skip, Span
from cltc_spark.storage import Storage

NOT_DOCUMENTS = "table without the needed columns"


def schema_for(role: str, columns: dict[str, str], file: InputFile) -> Schema:
    needs_label = role == LABELLED and file.folder_label is None
    return Schema(columns, ("content", "label") if needs_label else ("content",))


@dataclass(frozen=True)
class ReadTask:
    reading: Reading
    shares: list[tuple[InputFile, int, int]]  # with part and parts

    def run(self, storage: Storage, folder: str, name: str) -> Pack:
        pieces = [Piece(file.path, file.size, file.version, part, parts) for file, part, parts in self.shares]
        blocks = segment(self._items(storage, pieces), self.reading.text, keep_text=self.reading.keep_text)
        stored = _store_blocks(storage, folder, name, (_note_chinese(block, pieces) for block in blocks))
        for piece in pieces:
            piece.recipe = self.reading.recipe(piece)
        return Pack(name, self.reading.role, pieces, stored).saved(storage, folder)

    def _items(self, storage: Storage, pieces: list[Piece]) -> Iterator[tuple[int, Record | Reject]]:
        for number, ((file, part, parts), piece) in enumerate(zip(self.shares, pieces, strict=True)):
            skipped: Counter[str] = Counter()
            schema = schema_for(self.reading.role, self.reading.columns, file)
            try:
                for item in formats.read(file.source(storage, part, parts), schema):
                    if isinstance(item, Record):
                        piece.has_pages |= item.html is not None
                        piece.has_labels |= item.label is not None
                        yield number, item
                    elif isinstance(item, Reject):
                        piece.damaged |= item.damaged
                        yield number, item
                    elif isinstance(item, Skip):
                        skipped[item.reason] += 1
                    elif isinstance(item, Span):
                        piece.lines = item.lines
            except UserError:
                if not file.is_incidental:
                    raise
                if part == 0:
                    yield number, Reject(0, NOT_DOCUMENTS)
            except (PermissionError, FileNotFoundError) as error:
                raise UserError(f"{file.name} cannot be read ({error.strerror}): mend or remove it") from None
            piece.skipped = dict(skipped)


@dataclass(frozen=True)
class TrimTask:
    """Stores a pack again without its changed and deleted files. Nothing is segmented."""

    pack: Pack
    kept: list[int]

    def run(self, storage: Storage, folder: str, name: str) -> Pack:
        stored = _store_blocks(storage, folder, name, self._blocks(storage, folder))
        pieces = [self.pack.pieces[number] for number in self.kept]
        return Pack(name, self.pack.role, pieces, stored).saved(storage, folder)

    def _blocks(self, storage: Storage, folder: str) -> Iterator[Block]:
        renumbered = np.full(len(self.pack.pieces), -1, np.int32)
        renumbered[self.kept] = np.arange(len(self.kept))
        for stored in self.pack.blocks:
            block = Block.from_bytes(storage.of(folder).read(f"{folder}/{stored.name}"))
            pieces = renumbered[np.asarray(block.records["piece"])]
            if (pieces >= 0).any():
                records = with_columns(block.records, piece=pieces)
                yield replace(block, records=records).take(np.flatnonzero(pieces >= 0))


def _note_chinese(block: Block, pieces: list[Piece]) -> Block:
    for number in block.records["piece"].filter(pc.equal(block.records["lang"], "zh")).unique().to_pylist():
        pieces[number].has_chinese = True
    return block


def _store_blocks(storage: Storage, folder: str, name: str, blocks: Iterable[Block]) -> list[StoredBlock]:
    stored: list[StoredBlock] = []
    for block in blocks:
        data, pieces = block.to_bytes(), block.records["piece"]
        stored.append(StoredBlock(f"{name}-{len(stored)}.arrow", len(data), pieces[0].as_py(), pieces[-1].as_py()))
        storage.write_bytes(f"{folder}/{stored[-1].name}", data)
    return stored
