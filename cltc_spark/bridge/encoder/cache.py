"""The vectors that one model has given, kept in the output folder for the next run."""

import contextlib
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from cltc_spark.maths.arrays import Floats
from cltc_spark.storage import Storage
from cltc_spark.text.tokens import hash_of

_MOST_VECTORS = 150_000  # about three runs' worth: 115 MB at 384 dimensions


class VectorCache:
    """It knows a text only by its hash. Vectors are always rounded to half precision, so a stored one is exact."""

    def __init__(self, model_digest: str) -> None:
        self._name = f"{model_digest}.parquet"
        self._vectors: dict[int, NDArray[np.float16]] = {}  # the most recently used comes last
        self._has_new = False

    def lacking(self, texts: Sequence[str]) -> set[str]:
        return {text for text in texts if _key(text) not in self._vectors}

    def add(self, texts: Sequence[str], vectors: Floats) -> None:
        self._vectors.update(zip(map(_key, texts), vectors.astype(np.float16), strict=True))
        self._has_new = True

    def vectors(self, texts: Sequence[str]) -> Floats:
        keys = list(map(_key, texts))
        for key in keys:
            self._vectors[key] = self._vectors.pop(key)
        return np.array([self._vectors[key] for key in keys], np.float32)

    def load(self, storage: Storage, folder: str) -> None:
        """A missing or damaged file costs only time."""
        with contextlib.suppress(OSError, pa.ArrowInvalid):
            table = storage.read_parquet(f"{folder}/{self._name}")
            vectors = table["vector"].combine_chunks().flatten().to_numpy().reshape(table.num_rows, -1)
            self._vectors = dict(zip(table["key"].to_pylist(), vectors, strict=True)) | self._vectors

    def save(self, storage: Storage, folder: str) -> None:
        """Replaces all that the folder holds, which may be another model's vectors."""
        if not self._has_new:
            return
        keys = list(self._vectors)[-_MOST_VECTORS:]
        vectors = np.array([self._vectors[key] for key in keys])
        column = pa.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1])
        storage.write_parquet(
            f"{folder}/{self._name}", pa.table({"key": pa.array(keys, pa.uint64()), "vector": column})
        )
        for entry in storage.of(folder).children(folder):
            if entry.name != self._name:
                storage.of(folder).delete(entry.path)


def _key(text: str) -> int:
    return hash_of("", text)
