"""The labels that a person gave to single documents, which a model repeats."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from cltc_spark.maths.rows import Rows
from cltc_spark.text.tokens import hash_of


@dataclass(frozen=True)
class Corrections:
    """Maps to label indices. The keys are hashes, so a model reveals neither ids nor texts."""

    by_text: dict[int, int] = field(default_factory=dict)  # by fingerprint, so it applies to copies too
    by_document: dict[int, int] = field(default_factory=dict)  # by id and fingerprint, for copies with different labels

    @classmethod
    def of(cls, ids: Sequence[str], rows: Rows) -> Self:
        """If copies of a text are given different labels, each keeps its own, and any other copy gets the last."""
        given = list(zip(ids, rows.fingerprint.tolist(), rows.label.tolist(), strict=True))
        by_text = {fingerprint: label for _, fingerprint, label in given}
        by_document = {
            _document_key(document_id, fingerprint): label
            for document_id, fingerprint, label in given
            if label != by_text[fingerprint]
        }
        return cls(by_text, by_document)

    def labels(self, fingerprints: NDArray[np.uint64], ids: pa.ChunkedArray | None) -> NDArray[np.intp]:
        """Each document's corrected label, or -1."""
        labels = np.full(len(fingerprints), -1, np.intp)
        for row in np.flatnonzero(np.isin(fingerprints, self._fingerprints)).tolist():
            fingerprint = int(fingerprints[row])
            labels[row] = self.by_text[fingerprint]
            if ids is not None and ids[row].is_valid:
                labels[row] = self.by_document.get(_document_key(ids[row].as_py(), fingerprint), labels[row])
        return labels

    def stored(self) -> dict[str, dict[str, int]]:
        """The keys are in hexadecimal, as many JSON readers round 64-bit numbers."""
        tables = {"by_text": self.by_text, "by_document": self.by_document}
        return {name: {f"{key:016x}": table[key] for key in sorted(table)} for name, table in tables.items()}

    @classmethod
    def from_stored(cls, stored: dict[str, dict[str, int]]) -> Self:
        return cls(**{name: {int(key, 16): label for key, label in table.items()} for name, table in stored.items()})

    @functools.cached_property
    def _fingerprints(self) -> NDArray[np.uint64]:
        return np.fromiter(self.by_text, np.uint64)


def _document_key(document_id: str, fingerprint: int) -> int:
    return hash_of(str(fingerprint), document_id)
