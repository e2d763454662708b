"""A pack is what one reading task stores: its blocks, and then a manifest that says which files they hold.

A pack without a manifest is unfinished. A pack never changes, so a repeated task rewrites the same bytes.
"""

import functools
from dataclasses import dataclass, field
from typing import Self

from cltc_spark import __version__
from cltc_spark.errors import check_format
from cltc_spark.ingest.blocks import FORMAT_VERSION
from cltc_spark.readers import formats
from cltc_spark.storage import Storage
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.tokens import hash_of

LABELLED, INPUT = "labelled", "input"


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
            [__version__, FORMAT_VERSION, self.keep_text, text.languages, text.stemmer, text.short_text_tokens],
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

    def saved(self, storage: Storage, folder: str) -> Self:
        lists = {"pieces": list(map(vars, self.pieces)), "blocks": list(map(vars, self.blocks))}  # `asdict` is slow
        manifest = {"format_version": FORMAT_VERSION, "name": self.name, "role": self.role, **lists}
        storage.write_json(f"{folder}/{self.name}.json", manifest, indent=None)
        return self

    @classmethod
    def load(cls, storage: Storage, path: str) -> Self:
        stored = storage.read_json(path)
        check_format(f"the stored block {path}", stored["format_version"], FORMAT_VERSION)
        pieces = [Piece(**piece) for piece in stored["pieces"]]
        return cls(stored["name"], stored["role"], pieces, [StoredBlock(**block) for block in stored["blocks"]])
