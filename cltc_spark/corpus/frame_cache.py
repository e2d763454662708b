"""Blocks that `fit` has just made, kept on the executor's disk so that `transform` need not segment them again.

They are found by the content of their rows, so none is ever stale. Any of them may be missing.
"""

import contextlib
import shutil
import time

import pyarrow as pa
import xxhash

from cltc_spark.ingest.blocks import Block
from cltc_spark.storage import Storage
from cltc_spark.storage.local import worker_scratch
from cltc_spark.text.settings import TextSettings

KEPT_SECONDS = 3600
_SHARE_OF_FREE_SPACE = 0.25
_STORAGE = Storage()


class FrameCache:
    """The blocks of some rows of a DataFrame, each under the place of its first row."""

    def __init__(self, rows: pa.RecordBatch, text: TextSettings) -> None:
        digest, scratch = xxhash.xxh3_128(repr(text).encode()), worker_scratch()
        digest.update(rows.schema.serialize())
        digest.update(rows.serialize())
        self._folder, self._name = scratch and f"{scratch}/cltc-blocks", digest.hexdigest()

    def find(self, row: int) -> Block | None:
        with contextlib.suppress(OSError):
            if self._folder:
                return Block.from_bytes(_STORAGE.of(self._folder).read(f"{self._folder}/{self._name}-{row}"))
        return None

    def keep(self, row: int, block: Block) -> None:
        with contextlib.suppress(OSError):  # a full disk
            if self._folder and _has_room(self._folder):
                _STORAGE.write_bytes(f"{self._folder}/{self._name}-{row}", block.to_bytes())


def _has_room(folder: str) -> bool:
    """Deletes the old blocks, and says whether the rest leave room for another."""
    files, used = _STORAGE.of(folder), 0
    for entry in files.children(folder):
        if entry.modified < time.time() - KEPT_SECONDS:
            files.delete(entry.path)
        else:
            used += entry.size
    return not used or used < _SHARE_OF_FREE_SPACE * shutil.disk_usage(folder).free
