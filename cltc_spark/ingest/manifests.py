"""What one reading task stores: its blocks, and then a manifest that says which files they hold.

Blocks without a manifest are unfinished. Nothing that is stored changes, so a repeated task rewrites the same bytes.
"""

import functools
import json
from dataclasses import dataclass, field
from typing import Any, Self

import pyarrow as pa

from cltc_spark import __version__
from cltc_spark.errors import check_format
from cltc_spark.ingest.blocks import FORMAT_VERSION, RECORDS_SCHEMA
from cltc_spark.storage import Storage
from cltc_spark.text.libraries import library_versions
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.tokens import hash_of


@dataclass
class FileSplit:
    """One split of one version of a file, and what reading it showed."""

    path: str
    size: int
    version: str
    split: int
    splits: int
    lines: int = 0  # where the split numbers its lines from its own start
    damaged: bool = False
    may_be_table: bool = False
    has_pages: bool = False
    has_chinese: bool = False
    has_label_column: bool = False
    has_captures: bool = False
    skipped: dict[str, int] = field(default_factory=dict)  # by reason
    kept_types: dict[str, str] = field(default_factory=dict)  # by column
    date_examples: list[str] = field(default_factory=list)
    lowest_ids: dict[str, int] = field(default_factory=dict)  # with their fingerprints
    cache_key: int = 0


@dataclass(frozen=True)
class ReadConfig:
    """How the files of one role are read."""

    role: str
    text: TextSettings
    columns: dict[str, str]  # the user's name for each field that has another
    keep_text: bool = False
    kept_columns: tuple[str, ...] = ()
    date_column: str | None = None
    date_order: str | None = None
    id_field: pa.Field | None = None  # if the ids are a DataFrame's whole numbers

    @property
    def stored_columns(self) -> tuple[str, ...]:
        """The user's columns whose cells the blocks hold."""
        return tuple(sorted({*self.kept_columns, *filter(None, [self.date_column])}))

    def cache_key(self, split: FileSplit) -> int:
        """A hash of just those settings that the split's blocks depend on."""
        text = self.text
        depends_on = [
            self._common_key,
            split.may_be_table and sorted(self.columns.items()),
            split.has_pages and text.extraction,
            split.has_chinese and [text.segmenter, text.chinese_stop_words, self._terms_key],
        ]
        return hash_of(self.role, repr(depends_on))

    @functools.cached_property
    def _common_key(self) -> int:
        text = self.text
        layout = [__version__, FORMAT_VERSION, RECORDS_SCHEMA.names, self.keep_text, text.opening_bytes]
        words = [text.languages, text.stemmer, text.short_text_tokens, text.repairs, text.morphology]
        return hash_of("", repr([layout, words, library_versions(), self.stored_columns, self.date_column]))

    @functools.cached_property
    def _terms_key(self) -> int:
        return hash_of("", repr(self.text.terms))


@dataclass(frozen=True)
class BlockEntry:
    name: str
    size: int  # in bytes
    first_split: int  # places in the manifest's splits
    last_split: int


@dataclass(frozen=True)
class TaskManifest:
    name: str
    role: str
    splits: list[FileSplit]
    blocks: list[BlockEntry]

    @property
    def file_names(self) -> list[str]:
        return [f"{self.name}.json", *(block.name for block in self.blocks)]

    def saved(self, storage: Storage, folder: str) -> Self:
        lists = {"splits": list(map(vars, self.splits)), "blocks": list(map(vars, self.blocks))}  # `asdict` is slow
        manifest = {"format_version": FORMAT_VERSION, "name": self.name, "role": self.role, **lists}
        storage.write_json(f"{folder}/{self.name}.json", manifest | {"hash": _hash(manifest)}, indent=None)
        return self

    @classmethod
    def load(cls, storage: Storage, path: str) -> Self | None:
        """None for one that is damaged or of an earlier format. Blocks are a cache, so its files are read again."""
        try:
            stored = storage.read_json(path)
            check_format(f"the stored block {path}", stored["format_version"], FORMAT_VERSION)
        except (json.JSONDecodeError, UnicodeDecodeError, KeyError, TypeError):
            return None
        if stored.pop("hash", None) != _hash(stored) or stored["format_version"] < FORMAT_VERSION:
            return None
        splits = [FileSplit(**split) for split in stored["splits"]]
        return cls(stored["name"], stored["role"], splits, [BlockEntry(**block) for block in stored["blocks"]])


def _hash(manifest: dict[str, Any]) -> str:
    return f"{hash_of('manifest', json.dumps(manifest)):016x}"
