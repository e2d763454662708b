"""The bytes that each stage broadcasts, shuffles and collects as partitions grow, from Spark's event log."""

import json
import os
import subprocess
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

PARTITIONS = (2, 100, 1000)


def report(folder: Path) -> None:
    jobs = {
        "classify": ["classify", "--labelled", folder / "english"],
        "cluster": ["cluster", "--clusters", "3", "--input", folder / "english"],
    }
    print(f"{'':36}jobs  tasks  ms a task  MB broadcast  shuffled  collected")
    for partitions in PARTITIONS:
        for job, words in jobs.items():
            for stage, n in _run([*words, "--input", folder / "chinese"], partitions).items():
                sizes = "".join(f"{n[name] / 1e6:11.1f}" for name in ("broadcast", "shuffled", "collected"))
                counts = f"{n['jobs']:4}{n['tasks']:7}{n['ms'] / n['tasks']:11.0f}"
                print(f"{job:9}{partitions:<6}{stage:21}{counts}{sizes}", flush=True)


def _run(words: list[object], partitions: int) -> dict[str, Counter[str]]:
    with tempfile.TemporaryDirectory() as scratch:
        settings = {
            "default.parallelism": partitions,  # makes the reading tasks small enough to fill every partition
            "eventLog.enabled": "true",
            "eventLog.dir": scratch,
            "eventLog.compress": "false",
            "eventLog.rolling.enabled": "false",
            "eventLog.logBlockUpdates.enabled": "true",
        }
        submit = " ".join(f"--conf spark.{name}={value}" for name, value in settings.items())
        environment = os.environ | {"PYSPARK_SUBMIT_ARGS": f"{submit} --driver-memory 4g pyspark-shell"}
        command = ["cltc", *map(str, words), "--output", f"{scratch}/out", "--partitions", str(partitions), "--quiet"]
        subprocess.run(command, env=environment, check=True)
        return _totals(next(Path(scratch).glob("local-*")))


def _totals(log: Path) -> dict[str, Counter[str]]:
    stages: dict[str, Counter[str]] = defaultdict(Counter)
    totals: Counter[str] = Counter()
    broadcast = 0  # a broadcast comes before the job that uses it
    for event in map(json.loads, log.open(encoding="utf-8")):
        if event["Event"] == "SparkListenerJobStart":
            totals = stages[event["Properties"].get("spark.job.description", "Starting Spark")]
            totals["jobs"] += 1
        elif event["Event"] == "SparkListenerBlockUpdated":
            block = event["Block Updated Info"]
            broadcast += (block["Memory Size"] + block["Disk Size"]) * ("_piece" in block["Block ID"])
        elif event["Event"] == "SparkListenerTaskEnd":
            metrics, task = event["Task Metrics"], event["Task Info"]
            shuffled = metrics["Shuffle Write Metrics"]["Shuffle Bytes Written"]
            totals.update(tasks=1, ms=task["Finish Time"] - task["Launch Time"], broadcast=broadcast)
            totals.update(shuffled=shuffled, collected=metrics["Result Size"])
            broadcast = 0
    return stages
