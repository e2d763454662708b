"""The model that `--encoder` names, run by sentence-transformers."""

from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
import xxhash

from cltc_spark.bridge.encoder.cache import VectorCache
from cltc_spark.bridge.encoder.coverage import accuracy
from cltc_spark.bridge.encoder.loading import load_model, silenced
from cltc_spark.bridge.encoder.parameters import ENCODER_PARAMETERS
from cltc_spark.maths.arrays import Floats, unit_rows

_BATCH_BYTES = 8192  # about 2,000 tokens, which keeps a CPU busy within its cache
_MIN_TEXT_BYTES = 32  # even one letter takes several tokens


class Encoder:
    """Gives each text a vector, and runs the model only on the texts that its cache lacks."""

    def __init__(self, name: str, model: Any) -> None:
        self.name, self._model = name, model
        self.cache = VectorCache(_digest(model))
        self.encoded = 0  # texts that the model has run on
        self._expected: set[str] = set()  # those, and the ones that it is going to
        self._accuracies: dict[str, float] = {}  # by language

    @classmethod
    def load(cls, name: str) -> Self:
        return cls(name, load_model(name))

    def knows(self, language: str) -> bool:
        if language not in self._accuracies:
            self._accuracies[language] = accuracy(self.encode, language)
        return self._accuracies[language] >= ENCODER_PARAMETERS.min_accuracy

    def expect(self, texts: Sequence[str]) -> None:
        """Counts texts in `progress` before they are encoded."""
        self._expected |= self.cache.lacking(texts)

    def progress(self) -> tuple[int, int]:
        return self.encoded, len(self._expected)

    def encode(self, texts: Sequence[str]) -> Floats:
        """Texts × dimensions, in rows of length one."""
        new = sorted(self.cache.lacking(texts), key=lambda text: (-len(text.encode()), text))
        self.expect(new)
        for batch in _batches(new):
            with silenced():
                vectors = self._model.encode(batch, batch_size=len(batch), show_progress_bar=False)
            self.cache.add(batch, unit_rows(np.asarray(vectors, np.float32)))
            self.encoded += len(batch)
        return self.cache.vectors(texts).reshape(len(texts), self._model.get_embedding_dimension())


def _batches(longest_first: list[str]) -> Iterator[list[str]]:
    """Texts of like length, which need little padding."""
    start = 0
    while start < len(longest_first):
        size = max(1, _BATCH_BYTES // max(_MIN_TEXT_BYTES, len(longest_first[start].encode())))
        yield longest_first[start : start + size]
        start += size


def _digest(model: Any) -> str:
    """A hash of the weights and settings, which changes if another model takes the same name."""
    import torch

    digest = xxhash.xxh3_64(repr([model, model.max_seq_length, model.prompts, model.default_prompt_name]).encode())
    for weights in model.state_dict().values():
        digest.update(weights.cpu().reshape(-1).view(torch.uint8).numpy())
    return digest.hexdigest()
