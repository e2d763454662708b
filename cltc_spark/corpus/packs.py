"""A pack is what one reading task stores: its blocks, and then a manifest that says which files they hold.

A pack without a manifest is unfinished. A pack never changes, so a repeated task rewrites the same bytes.
"""

import functools
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cltc_spark import __version__
from cltc_spark.corpus.blocks import FORMAT_VERSION, Block
from cltc_spark.corpus.listing import InputFile
from cltc_spark.corpus.segmenting import segment
from cltc_spark.errors import UserError, check_format
from cltc_spark.readers import formats
from cltc_spark.readers.records import Record, Reject, Schema, Skip, Span
from cltc_spark.storage import Storage
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.tokens import hash_of

LABELLED, INPUT = "labelled", "input"
NOT_DOCUMENTS = "table without the needed columns"


def schema_for(role: str, columns: dict[str, str], file: InputFile) -> Schema:
    needs_label = role == LABELLED and file.folder_label is None
    return Schema(columns, ("content", "label") if needs_label else ("content",))


@dataclass
class Piece:
    """One share of one version of a file, and what reading it showed."""

    path: str
    size: int
    version: str
    part: int
    parts: int
    lines: int = 0  # where the share numbers its lines from its own start
    damaged: bool = False
    has_pages: bool = False
    has_chinese: bool = False
    has_labels: bool = False
    skipped: dict[str, int] = field(default_factory=dict)
    recipe: int = 0


@dataclass(frozen=True)
class Reading:
    """How the files of one role are read."""

    role: str
    text: TextSettings
    columns: dict[str, str]
    keep_text: bool = False

    def recipe(self, piece: Piece) -> int:
        """A hash of just those settings that the piece's blocks depend on."""
        text = self.text
        depends_on = [
            [__version__, FORMAT_VERSION, self.keep_text, text.languages, text.stemmer],
            formats.is_table(piece.path) and sorted(self.columns.items()),
            piece.has_pages and text.extraction,
            piece.has_chinese and [text.segmenter, text.chinese_stop_words, _hash_of_terms(text)],
        ]
        return hash_of(self.role, repr(depends_on))


@functools.lru_cache(4)
def _hash_of_terms(text: TextSettings) -> int:
    return hash_of("zh", repr(text.terms))


@dataclass(frozen=True)
class StoredBlock:
    name: str
    size: int
    first_piece: int
    last_piece: int


@dataclass(frozen=True)
class Pack:
    name: str
    role: str
    pieces: list[Piece]
    blocks: list[StoredBlock]

    @property
    def file_names(self) -> list[str]:
        return [f"{self.name}.json", *(block.name for block in self.blocks)]

    @classmethod
    def load(cls, storage: Storage, path: str) -> Self:
        stored = storage.read_json(path)
        check_format(f"the stored block {path}", stored["format_version"], FORMAT_VERSION)
        pieces = [Piece(**piece) for piece in stored["pieces"]]
        return cls(stored["name"], stored["role"], pieces, [StoredBlock(**block) for block in stored["blocks"]])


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
        return _finish(storage, folder, Pack(name, self.reading.role, pieces, stored))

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
        return _finish(storage, folder, Pack(name, self.pack.role, pieces, stored))

    def _blocks(self, storage: Storage, folder: str) -> Iterator[Block]:
        renumbered = np.full(len(self.pack.pieces), -1, np.int32)
        renumbered[self.kept] = np.arange(len(self.kept))
        for stored in self.pack.blocks:
            block = Block.from_bytes(storage.of(folder).read(f"{folder}/{stored.name}"))
            pieces = renumbered[np.asarray(block.records["piece"])]
            if (pieces >= 0).any():
                records = block.records.set_column(0, "piece", pa.array(pieces))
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


def _finish(storage: Storage, folder: str, pack: Pack) -> Pack:
    lists = {"pieces": list(map(vars, pack.pieces)), "blocks": list(map(vars, pack.blocks))}  # `asdict` is far slower
    manifest = {"format_version": FORMAT_VERSION, "name": pack.name, "role": pack.role, **lists}
    storage.write_json(f"{folder}/{pack.name}.json", manifest, indent=None)
    return pack
