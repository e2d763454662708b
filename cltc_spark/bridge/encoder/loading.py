"""Finds and loads the model that `--encoder` names, or says in one line why it cannot."""

import contextlib
import logging
import os
import warnings
from collections.abc import Iterator
from typing import Any

from cltc_spark.errors import UserError

_INSTALL = 'pip install ".[encoder]" in the cltc-spark folder'
_USUAL_OWNER = "sentence-transformers"  # of a name that has none, as in that library


def load_model(name: str) -> Any:
    """A `SentenceTransformer`, on a GPU if there is one. A hub model that was downloaded once is used as it is."""
    # PyTorch's threads would otherwise spin while they wait, which halves its speed on a machine that has other work.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    try:
        import sentence_transformers  # noqa: F401
    except ModuleNotFoundError as error:
        raise UserError(f"--encoder needs the extra `encoder` ({error.name} is missing): run {_INSTALL}") from None
    path = os.path.expanduser(name)
    if os.path.isdir(path):
        return _loaded(name, path, may_download=False)
    if path.startswith((".", "/")) or os.path.exists(path) or "://" in path:
        raise UserError(f"--encoder {name} is not a local folder: give a model's folder, or its name on the hub")
    repository = name if "/" in name else f"{_USUAL_OWNER}/{name}"
    with contextlib.suppress(UserError):
        return _loaded(name, repository, may_download=False)
    _require_on_hub(name, repository)
    return _loaded(name, repository, may_download=True)


def _loaded(name: str, source: str, *, may_download: bool) -> Any:
    import torch
    from sentence_transformers import SentenceTransformer

    try:
        with silenced():
            model = SentenceTransformer(source, trust_remote_code=False, local_files_only=not may_download)
    except Exception as error:  # the hub, transformers and safetensors each have their own kinds
        if "trust_remote_code" in str(error):
            raise UserError(
                f"--encoder {name} needs code of its own, which is never run: name another model"
            ) from error
        said = str(error).strip().partition("\n")[0][:200]
        raise UserError(
            f"--encoder {name} cannot be loaded ({said}): give a whole sentence-transformers or model2vec model"
        ) from error
    processor = torch.cpu.get_capabilities()
    if model.device.type == "cpu" and (processor.get("avx512_bf16") or processor.get("amx_bf16")):
        model.to(torch.bfloat16)  # three times as fast on such a CPU, and a vector keeps a cosine of 0.997
    return model


def _require_on_hub(name: str, repository: str) -> None:
    """One request. Without a network, the download itself would try again for over a minute."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url
    from huggingface_hub.errors import HfHubHTTPError, HFValidationError

    try:
        get_hf_file_metadata(hf_hub_url(repository, "modules.json"))
    except Exception as error:  # the kinds of network failure differ among the client's versions
        is_refused = isinstance(error, HfHubHTTPError) and error.response.status_code in (401, 403, 404)
        if is_refused or isinstance(error, HFValidationError):
            raise UserError(
                f"--encoder {name} is neither a folder nor a sentence-transformers or model2vec model that the hub "
                "gives you: check the name"
            ) from error
        raise UserError(
            f"--encoder {name} cannot be downloaded, as the hub does not answer: check the network, "
            "or give the model's folder"
        ) from error


@contextlib.contextmanager
def silenced() -> Iterator[None]:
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
