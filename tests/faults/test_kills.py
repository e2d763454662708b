"""Real processes that are killed, stopped, doubled or out of disk. Run with `scripts/test.sh tests/faults`."""

import contextlib
import os
import random
import shutil
import subprocess
import sys
import time

import psutil
import pytest
from corpora import column, documents, record_of, rows, write_lines

KILLS = 24
FILES = 6


class Nightly:
    """A crawl in which one file changes each night, so that each night's whole result is known."""

    def __init__(self, folder):
        self.crawl, self.output = folder / "crawl", folder / "out"
        self.labelled = write_lines(folder / "english.jsonl", documents("en"))
        self.files, self.wholes = {}, []
        for night in range(FILES):
            self.change(night)

    def change(self, night):
        self.files[night % FILES] = documents("zh", 400, night)
        write_lines(self.crawl / f"{night % FILES}.jsonl", self.files[night % FILES], without=["label"])
        self.wholes.append({record["id"]: record["label"] for file in self.files.values() for record in file})

    def start(self):
        words = ["classify", "--labelled", self.labelled, "--input", self.crawl, "--output", self.output]
        return subprocess.Popen(
            [sys.executable, "-m", "cltc_spark", *words], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        )

    def run(self):
        process = self.start()
        said = process.communicate()[1]
        return process.returncode, said

    def published(self):
        """The labels, once they are shown to be one whole result, with its own model and counts."""
        labels, record = column(self.output / "predictions", "label"), record_of(self.output)
        assert labels in self.wholes and record["documents"] == len(labels) and rows(self.output / "rejects") == []
        runs = {(self.output / name).resolve().parent for name in ("predictions", "model", "report.html", "run.json")}
        assert [run.name for run in runs] == [record["run"]] and rows(self.output / "model/words.parquet")
        return labels


def wait_for(process, line):
    assert any(said.startswith(line) for said in process.stderr), f"the run ended before {line!r}"


@contextlib.contextmanager
def no_orphans(process):
    """A killed driver's JVM and workers must end by themselves."""
    children = psutil.Process(process.pid).children(recursive=True)
    yield
    process.communicate()
    _, alive = psutil.wait_procs(children, timeout=60)
    alive = [child for child in alive if child.status() != psutil.STATUS_ZOMBIE]
    for child in alive:
        child.kill()
    assert not alive


def test_kills_at_seeded_random_moments(tmp_path):
    rng, nightly = random.Random(0), Nightly(tmp_path)
    assert nightly.run()[0] == 0
    seconds = record_of(nightly.output)["timings"] | {"Publishing": 0.1}
    stages = ["Starting Spark", "Reading", "Counting words", "Training", "Writing results", "Publishing"]
    for night in range(FILES, FILES + KILLS):
        nightly.change(night)
        before, process = nightly.published(), nightly.start()
        stage = night % len(stages)  # equally many in each stage, or the short last one would never be hit
        if stage:
            wait_for(process, stages[stage - 1])
        time.sleep(rng.uniform(0, seconds[stages[stage]]))
        with no_orphans(process):
            process.kill()
        assert nightly.published() in (before, nightly.wholes[-1])
    assert nightly.run()[0] == 0
    assert nightly.published() == nightly.wholes[-1]
    assert record_of(nightly.output)["files_read"] == 0, "the killed runs' segmentation is reused"
    assert len(list((nightly.output / "runs").iterdir())) <= 3 and not list((nightly.output / "leases").iterdir())


def test_a_second_run_is_refused_and_a_stopped_one_cleans_up(tmp_path):
    nightly = Nightly(tmp_path)
    first = nightly.start()
    wait_for(first, "Reading")
    psutil.Process(first.pid).suspend()
    status, said = nightly.run()
    first.terminate()
    psutil.Process(first.pid).resume()
    last_words = first.communicate()[1]
    assert status == 75 and "is at work" in said
    assert (first.returncode, last_words) == (143, "")
    assert not list((nightly.output / "leases").iterdir())
    assert nightly.run()[0] == 0 and nightly.published() == nightly.wholes[-1]


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "out"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", disk], capture_output=True).returncode:
        pytest.skip("mounting a small disk needs root")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_full_disk_keeps_the_last_result(tmp_path, small_disk):
    nightly = Nightly(tmp_path)
    assert nightly.run()[0] == 0
    before, filler = nightly.published(), small_disk / "filler"
    nightly.change(FILES)
    for room in (0, 30_000, 420_000):  # for nothing, for the lease, and for the blocks too
        filler.unlink(missing_ok=True)
        filler.write_bytes(bytes(shutil.disk_usage(small_disk).free - room))
        status, said = nightly.run()
        assert status == 1 and "No space left on device" in said.splitlines()[-1] and "Traceback" not in said
        assert nightly.published() == before
    os.remove(filler)
    assert nightly.run()[0] == 0 and nightly.published() == nightly.wholes[-1]
    assert record_of(nightly.output)["files_read"] == 0


@pytest.mark.parametrize("stage", ["Reading", "Counting words", "Training"])
def test_sigterm_as_a_stage_ends_publishes_nothing(tmp_path, stage):
    """Java objects are finalised just then, and Python drops an exception that is raised there."""
    nightly = Nightly(tmp_path)
    process = nightly.start()
    wait_for(process, stage)
    with no_orphans(process):
        process.terminate()
    assert process.returncode == 143 and not (nightly.output / "run.json").exists()


def test_a_killed_python_worker_is_replaced(tmp_path):
    nightly = Nightly(tmp_path)
    process = nightly.start()
    wait_for(process, "Starting Spark")

    def is_busy_worker(one):
        try:
            is_worker = "pyspark.daemon" in one.cmdline() and "java" not in one.parent().name()
            return is_worker and one.cpu_times().user > 0.3  # by then it has a task
        except psutil.NoSuchProcess:  # it ended after it was listed
            return False

    while not (found := list(filter(is_busy_worker, psutil.Process(process.pid).children(recursive=True)))):
        time.sleep(0.05)
    found[0].kill()
    process.communicate()
    assert process.returncode == 0 and nightly.published() == nightly.wholes[-1]
