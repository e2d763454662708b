#!/usr/bin/env python3
"""Score a classifier on documents that its training never saw.

  unseen.py TASK... [--encoder MODEL]

It trains on every second document of a task's input, and gives the others to `cltc predict`.
"""

import argparse
import tempfile
from pathlib import Path

import pyarrow.parquet as pq
from evaluate import CORPORA, HERE, Row, macro_f1, read_tasks, write

import cltc_spark


def scores(task: Row, folder: Path, encoder: str | None) -> list[float]:
    """Macro F1 on the half that was the input, and on the other."""
    gold = list(write(task, CORPORA, folder).items())
    lines = (folder / "input.jsonl").read_bytes().splitlines(keepends=True)
    examples = {"labelled": folder / "labelled.jsonl"} if "labelled" in task else {"classes": task["classes"]}
    jobs = [("classify", examples | {"encoder": encoder}), ("predict", {"model": folder / "classify/model"})]
    found = []
    for half, (job, options) in enumerate(jobs):
        (folder / f"{job}.jsonl").write_bytes(b"".join(lines[half::2]))
        cltc_spark.run(job, input=folder / f"{job}.jsonl", output=folder / job, quiet=True, **options)
        answers = pq.read_table(folder / job / "predictions", columns=["id", "label"]).to_pydict()
        found.append(macro_f1(dict(gold[half::2]), dict(zip(*answers.values(), strict=True))))
    return found


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="+")
    parser.add_argument("--encoder")
    args, tasks = parser.parse_args(), read_tasks(HERE / "tasks.toml")
    for name in args.names:
        with tempfile.TemporaryDirectory() as scratch:
            seen, unseen = scores(tasks[name], Path(scratch), args.encoder)
        print(f"{name:32}input {seen:.3f}, predict {unseen:.3f}", flush=True)
