"""The bytes that each Spark job broadcasts, shuffles and collects as partitions grow, from Spark's event log."""

import json
import os
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

PARTITIONS = (2, 100, 1000)
_SIZES = ("broadcast", "shuffled", "collected")


def report(english: Path, chinese: Path) -> None:
    """`chinese` needs a file for each partition."""
    jobs = {
        "classify": ["classify", "--labelled", english],
        "cluster": ["cluster", "--clusters", 3, "--input", english],
    }
    print(f"{'':34}  tasks  ms a task  MB broadcast  shuffled  collected")
    for partitions in PARTITIONS:
        for job, words in jobs.items():
            for stage, n in _run([*words, "--input", chinese], partitions):
                sizes = "".join(f"{n[name] / 1e6:11.1f}" for name in _SIZES)
                print(
                    f"{job:9}{partitions:<6}{stage:19}{n['tasks']:7}{n['ms'] / n['tasks']:11.0f}  {sizes}", flush=True
                )


def _run(words: list[object], partitions: int) -> list[tuple[str, Counter[str]]]:
    with tempfile.TemporaryDirectory() as scratch:
        settings = {
            "default.parallelism": partitions,  # makes the reading tasks small enough to fill every partition
            "python.unix.domain.socket.enabled": "true",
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
        while any(Path(scratch).glob("*.inprogress")):  # the JVM ends just after the command
            time.sleep(0.2)
        return _jobs(next(Path(scratch).glob("local-*")))


def _jobs(log: Path) -> list[tuple[str, Counter[str]]]:
    jobs: list[tuple[str, Counter[str]]] = []
    broadcast = 0  # a broadcast comes before the job that uses it
    for event in map(json.loads, log.open(encoding="utf-8")):
        if event["Event"] == "SparkListenerJobStart":
            jobs.append((event["Properties"]["spark.job.description"], Counter()))
        elif event["Event"] == "SparkListenerBlockUpdated":
            block = event["Block Updated Info"]
            broadcast += (block["Memory Size"] + block["Disk Size"]) * ("_piece" in block["Block ID"])
        elif event["Event"] == "SparkListenerTaskEnd":
            metrics, task = event["Task Metrics"], event["Task Info"]
            shuffled = metrics["Shuffle Write Metrics"]["Shuffle Bytes Written"]
            jobs[-1][1].update(tasks=1, ms=task["Finish Time"] - task["Launch Time"], broadcast=broadcast)
            jobs[-1][1].update(shuffled=shuffled, collected=metrics["Result Size"])
            broadcast = 0
    return jobs
