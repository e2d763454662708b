#!/usr/bin/env python3
"""Every speed figure of docs/figures.md: run.py SCRATCH [PART...].

SCRATCH keeps the generated inputs (11 GB) for the next time. All the parts take about 100 minutes on two cores.
"""

import itertools
import json
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import shapes
import speed
import traffic
from evaluate import HERE

PROGRAM = [sys.executable, HERE / "programs.py"]


def made(path: Path, make: Callable[[Path], object]) -> Path:
    if not path.exists():
        unfinished = path.with_name(f"unfinished-{path.name}")
        shutil.rmtree(unfinished, ignore_errors=True)
        make(unfinished)
        unfinished.rename(path)
    return path


def articles(scratch: Path, size: int) -> Path:
    return made(scratch / f"articles-{size}", lambda folder: speed.write(folder, size))


def timed(name: str, *words: object, runs: int = 1) -> None:
    """The median of the runs. "OUT" stands for a new folder."""
    results = []
    for _ in range(runs):
        with tempfile.TemporaryDirectory() as folder:
            results.append(speed.measure([f"{folder}/out" if word == "OUT" else str(word) for word in words]))
    seconds, memory, driver = map(statistics.median, zip(*results, strict=True))
    print(f"{name:44}{seconds:8.2f} s {memory:5.1f} GiB, first process {driver:.2f} GiB", flush=True)


def classify(folder: Path, crawl: Path | None = None, output: object = "OUT") -> list[object]:
    return ["classify", "--labelled", folder / "english", "--input", crawl or folder / "chinese", "--output", output]


def each_interface(folder: Path, size: str) -> None:
    english, chinese = str(folder / "english"), str(folder / "chinese")
    for interface in ("command", "spark-submit", "cltc_spark.run"):
        with tempfile.TemporaryDirectory() as out:
            labelling = {"labelled": [english], "input": [chinese], "output": f"{out}/labels"}
            jobs = {
                "classify": labelling,
                "classify again": labelling,
                "predict": {"model": f"{out}/labels/model", "input": [chinese], "output": f"{out}/later"},
                "cluster": {"clusters": 3, "input": [english, chinese], "output": f"{out}/topics"},
            }
            for name, options in jobs.items():
                timed(f"{name} {size}, {interface}", *launch(interface, name.split()[0], options))
                if interface == "command":
                    print("   ", record_of(options["output"])["timings"])
            if interface == "cltc_spark.run":
                timed(f"predict {size}, transform", *PROGRAM, "predict_stage", folder, "OUT", f"{out}/labels/model")
    for job in ("classify", "cluster"):
        timed(f"{job} {size}, fit and transform", *PROGRAM, f"{job}_stages", folder, "OUT")
    timed("Spark's own part of those", *PROGRAM, "frames_only", folder, "OUT")


def launch(interface: str, job: str, options: dict[str, Any]) -> list[object]:
    if interface == "cltc_spark.run":
        return [*PROGRAM, "api_run", job, json.dumps(options)]
    values = {name: value if isinstance(value, list) else [value] for name, value in options.items()}
    words = [word for name, given in values.items() for word in (f"--{name}", *given)]
    return ["cltc", job, *words] if interface == "command" else [HERE.parent / "submit.sh", "local", "--", job, *words]


def record_of(output: str) -> dict[str, Any]:
    return json.loads(Path(output, "run.json").read_text(encoding="utf-8"))


def small(scratch: Path) -> None:
    folder = articles(scratch, 500)
    timed("--help", "cltc", "--help", runs=5)
    timed("a mistyped option", "sh", "-c", "! cltc classify --inptu x", runs=5)
    timed("an empty Spark job", *PROGRAM, "empty_spark_job", runs=3)
    timed("cluster 500, choosing the number", "cltc", "cluster", "--input", folder / "chinese", "--output", "OUT")
    each_interface(folder, "500")


def peers(scratch: Path) -> None:
    for job in ("classify", "cluster"):
        speed.race(job, articles(scratch, 100_000), speed.RUNNERS)


def interfaces(scratch: Path) -> None:
    each_interface(articles(scratch, 100_000), "100,000")


def million(scratch: Path) -> None:
    for job in ("classify", "cluster"):
        speed.race(job, articles(scratch, 1_000_000), ["cltc", "sklearn-tuned"])


def predict(scratch: Path) -> None:
    folder = articles(scratch, 1_000_000)
    with tempfile.TemporaryDirectory() as output:
        timed("classify 100,000, for the model", "cltc", *classify(articles(scratch, 100_000), output=output))
        options = ["--model", f"{output}/model", "--input", folder / "chinese", "--output", "OUT"]
        timed("predict 1,000,000", "cltc", "predict", *options)
    timed("read and segment 1,000,000", *PROGRAM, "segment_only", folder)


def one_core(scratch: Path) -> None:
    timed("classify 1,000,000 on one core", "taskset", "-c", "0", "cltc", *classify(articles(scratch, 1_000_000)))


def rerun(scratch: Path) -> None:
    crawl = made(scratch / "warcs", lambda folder: shapes.write_warcs(folder, range(100), 1000))
    (crawl / "0100.warc.gz").unlink(missing_ok=True)
    with tempfile.TemporaryDirectory() as output:
        words = classify(articles(scratch, 500), crawl, output)
        timed("classify 100,000 pages in WARC", "cltc", *words)
        shapes.write_warcs(crawl, range(100, 101), 1000)
        timed("again, with 1% more", "cltc", *words)
        record = record_of(output)
        print({name: record[name] for name in ("documents", "files_read", "files_reused")})


def readers(scratch: Path) -> None:
    rows = shapes.remixed("sogou", 100_000, "。")
    folder = made(scratch / "formats", lambda path: shapes.write_formats(path, list(rows)))
    for crawl in sorted(folder.iterdir()):
        for file in crawl.rglob("*.txt") if crawl.is_dir() else [crawl]:
            file.read_bytes()  # into the page cache, or this would time the disk
        timed(f"classify 100,000 in {crawl.name}", "cltc", *classify(articles(scratch, 500), crawl))


def awkward(scratch: Path) -> None:
    def lines(name: str, rows: object) -> Path:
        return made(scratch / f"{name}.jsonl", lambda path: shapes.write_lines(path, rows))

    folder = articles(scratch, 100_000)
    chinese = lines("chinese-labels", shapes.remixed("sogou", 1500, "。"))
    english = lines("english", shapes.remixed("bbc", 100_000, ". "))
    timed("classify 100,000 English", "cltc", "classify", "--labelled", chinese, "--input", english, "--output", "OUT")
    headlines = lines("headlines", shapes.remixed("thucnews_titles", 500_000, " "))
    timed("classify 500,000 headlines", "cltc", *classify(folder, headlines))
    growing = lines("growing", shapes.with_new_words(shapes.remixed("sogou", 100_000, "。"), 30))
    timed("classify 100,000, 3 million new words", "cltc", *classify(folder, growing))
    named = zip(shapes.remixed("bbc", 5000, ". "), itertools.cycle(range(51)))
    fifty = lines("fifty", (row | {"label": f"{row['label']}-{number}"} for row, number in named))
    timed("classify 100,000, 51 classes", "cltc", "classify", "--labelled", fifty, *classify(folder)[3:])
    cluster = ["cltc", "cluster", "--input", folder / "english", folder / "chinese", "--output", "OUT"]
    timed("cluster 100,000, 100 clusters", *cluster, "--clusters", 100)
    timed("cluster 100,000, choosing the number", *cluster)
    timed("ingest 100,000", "cltc", "ingest", "--input", folder / "chinese", "--output", "OUT")


def passes(scratch: Path) -> None:
    rows = shapes.remixed("sogou", 100_000, "。")
    shards = made(scratch / "shards", lambda path: shapes.write_shards(path, list(rows), max(traffic.PARTITIONS)))
    traffic.report(articles(scratch, 500) / "english", shards)


PARTS = {
    part.__name__: part
    for part in (small, peers, interfaces, million, predict, one_core, rerun, readers, awkward, passes)
}

if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= PARTS.keys():
        sys.exit(f"{__doc__}\nParts: {', '.join(PARTS)}")
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    for name in sys.argv[2:] or PARTS:
        PARTS[name](Path(sys.argv[1]).resolve())
