#!/usr/bin/env python3
"""Time jobs with an encoder, beside encoding every article with the same library and settings.

encoder_speed.py DIR MODEL     DIR is from `speed.py write`
"""

import itertools
import json
import sys
import tempfile
import time
from pathlib import Path

from speed import command, measure, score

from cltc_spark.bridge.encoder.model import Encoder
from cltc_spark.bridge.encoder.parameters import ENCODER_PARAMETERS
from cltc_spark.text.normalise import opening

TIMED_ARTICLES = 1000


def seconds_to_encode_all(folder: Path, model: str) -> float:
    """Scaled from the first articles. The encoder is given only their openings, and its loading is not counted."""
    lines = (line for path in sorted((folder / "chinese").iterdir()) for line in path.open("rb"))
    texts = [json.loads(line)["text"] for line in itertools.islice(lines, TIMED_ARTICLES)]
    openings = {opening(text, "zh", ENCODER_PARAMETERS.opening_bytes) for text in texts}
    encoder, articles = Encoder.load(model), len(texts) + sum(1 for _ in lines)
    start = time.monotonic()
    encoder.encode(list(openings))
    return (time.monotonic() - start) * articles / len(openings)


def main(folder: Path, model: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:

        def run(name: str, job: str, output: str, words: list[str]) -> None:
            seconds, memory, _ = measure(words)
            quality = score(job, folder, Path(scratch, output))
            print(f"{name:40}{seconds:7.1f} s {memory:5.1f} GiB  F-measure {quality:.3f}", flush=True)

        for name, job, output, more in [
            ("classify", "classify", "plain", []),
            ("classify with the encoder", "classify", "taught", ["--encoder", model]),
            ("the same again, into its output", "classify", "taught", ["--encoder", model]),
            ("cluster with the encoder", "cluster", "topics", ["--encoder", model]),
        ]:
            run(name, job, output, [*command("cltc", job, folder, f"{scratch}/{output}"), *more])
        for name in ("plain", "taught"):
            paths = ["--input", str(folder / "chinese"), "--output", f"{scratch}/by-{name}"]
            predict = ["cltc", "predict", "--model", f"{scratch}/{name}/model", *paths]
            run(f"predict with the {name} model", "classify", f"by-{name}", predict)
    print(f"{'encoding every article':40}{seconds_to_encode_all(folder, model):7.1f} s")


if __name__ == "__main__":
    match sys.argv[1:]:
        case [directory, name]:
            main(Path(directory).resolve(), name)
        case _:
            sys.exit(__doc__)
