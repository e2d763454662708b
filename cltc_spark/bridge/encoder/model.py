"""The model that `--encoder` names, run by sentence-transformers."""

import contextlib
import logging
import os
import warnings
from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
import xxhash

from cltc_spark.bridge.encoder.cache import VectorCache
from cltc_spark.bridge.encoder.coverage import accuracy
from cltc_spark.bridge.encoder.parameters import ENCODER_PARAMETERS
from cltc_spark.errors import UserError
from cltc_spark.maths.arrays import Floats, unit_rows

_BATCH_BYTES = 8192  # about 2,000 tokens, which keeps a CPU busy within its cache
_MIN_TEXT_BYTES = 32  # even one letter takes several tokens
_INSTALL = 'pip install ".[encoder]" in the cltc-spark folder'


class Encoder:
    """Gives each text a vector, and runs the model only on the texts that its cache lacks."""

    def __init__(self, name: str, model: Any) -> None:
        self.name, self._model = name, model
        self.cache = VectorCache(_digest(model))
        self.encoded = 0  # texts that the model has run on
        self._expected: set[str] = set()  # those, and the ones that it is going to

    @classmethod
    def load(cls, name: str) -> Self:
        """From a folder, or from the Hugging Face hub. The library chooses a GPU if there is one."""
        try:
            import babel  # noqa: F401
            import torch
            from sentence_transformers import SentenceTransformer
        except ModuleNotFoundError as error:
            raise UserError(f"--encoder needs the extra `encoder` ({error.name} is missing): run {_INSTALL}") from None
        path = os.path.expanduser(name)
        if not os.path.isdir(path) and (path.startswith((".", "/")) or os.path.exists(path) or "://" in path):
            raise UserError(f"--encoder {name} is not a local folder: give a model's folder, or its name on the hub")
        try:
            with _silenced():
                model = SentenceTransformer(path, trust_remote_code=False)
        except Exception as error:  # the hub, transformers and safetensors each have their own kinds
            raise UserError(f"--encoder {name} {_why_not_loaded(error, is_local=os.path.isdir(path))}") from error
        processor = torch.cpu.get_capabilities()
        if model.device.type == "cpu" and (processor.get("avx512_bf16") or processor.get("amx_bf16")):
            model.to(torch.bfloat16)  # three times as fast on such a CPU, and no cosine moves by more than 0.01
        return cls(name, model)

    def knows(self, language: str) -> bool:
        return accuracy(self.encode, language) >= ENCODER_PARAMETERS.min_accuracy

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
            with _silenced():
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


def _why_not_loaded(error: BaseException, *, is_local: bool) -> str:
    from huggingface_hub.errors import HfHubHTTPError, HFValidationError, LocalEntryNotFoundError

    causes: list[BaseException] = [error]
    while cause := causes[-1].__cause__ or causes[-1].__context__:
        causes.append(cause)
    if "trust_remote_code" in str(error):
        return "needs code from its own repository, which is never run: name another model"
    if not is_local and any(isinstance(cause, HfHubHTTPError | HFValidationError) for cause in causes):
        return "is neither a folder nor a model that the hub gives you: check the name"
    if not is_local and any(isinstance(cause, LocalEntryNotFoundError) for cause in causes):
        return "cannot be downloaded, as the hub does not answer: check the network, or give the model's folder"
    said = str(error).strip().partition("\n")[0][:200]
    return f"cannot be loaded ({said}): give a whole sentence-transformers or model2vec model"


@contextlib.contextmanager
def _silenced() -> Iterator[None]:
    """The libraries log advice and retries, which would bury the one line that says what is wrong."""
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()
    before = logging.root.manager.disable
    logging.disable(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(before)
