"""scripts/submit.sh, with a spark-submit that only prints its words."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def submit(tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "env.tar.gz").touch()

    def run(*words, then="true", archive="env.tar.gz"):
        (tmp_path / "bin/spark-submit").write_text(f'#!/bin/sh\nprintf "%s|" "$@"\n{then}\n')
        (tmp_path / "bin/spark-submit").chmod(0o755)
        environment = os.environ | {"SPARK_HOME": str(tmp_path), "CLTC_ENV": archive, "PYTHON": "/own/python"}
        command = [ROOT / "scripts/submit.sh", *words]
        return subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True)

    return run


def test_the_submitters_options_come_after_the_settings(submit, tmp_path):
    (tmp_path / "own.conf").write_text("# spark.a 0\nspark.master  yarn\n\nspark.a = -Db=1 -Dc=2 \r\nspark.d=3")
    words = ["--master=spark://node:7077", "--conf", "spark.d=4", "--archives", "more.zip"]
    assert submit("own.conf", *words, "--", "ingest", "--input", "新闻 1").stdout == (
        "--master|spark://node:7077|--deploy-mode|client|--archives|env.tar.gz#environment,more.zip|"
        "--conf|spark.pyspark.python=./environment/bin/python|--conf|spark.pyspark.driver.python=/own/python|"
        f"--conf|spark.a=-Db=1 -Dc=2|--conf|spark.d=3|--conf|spark.d=4|{ROOT}/jobs/ingest.py|--input|新闻 1|"
    )


def test_a_driver_in_the_cluster_uses_the_archive(submit):
    said = submit("kubernetes", "--master", "k8s://node", "--", "cluster").stdout
    assert "--deploy-mode|cluster|" in said and "spark.pyspark.driver.python=./environment/bin/python|" in said


def test_local_mode_needs_no_archive(submit):
    said = submit("local", "--", "cluster", archive="missing").stdout
    assert said.startswith("--master|local[*,3]|--deploy-mode|client|--conf|spark.pyspark.python=/own/python|")


@pytest.mark.parametrize(("report", "status"), [("User application exited with 75", 75), ("killed by user", 1)])
def test_the_status_of_a_driver_on_yarn_comes_back(submit, report, status):
    assert submit("yarn", "--", "cluster", then=f"echo {report} >&2; exit 1").returncode == status


@pytest.mark.parametrize(
    ("containers", "own_status", "status"),
    [
        ({"spark-kubernetes-driver": 0, "sidecar": 137}, 0, 0),
        ({"spark-kubernetes-driver": 3, "sidecar": 0}, 0, 3),
        ({"renamed": 75, "sidecar": 0}, 0, 75),
        ({}, 0, 1),
        ({}, 4, 4),
    ],
)
def test_the_status_of_a_driver_on_kubernetes_comes_back(submit, tmp_path, containers, own_status, status):
    lines = (f"\t container name: {name}\n\t exit code: {code}\n" for name, code in containers.items())
    (tmp_path / "log").write_text("INFO LoggingPodStatusWatcherImpl: Container final statuses:\n" + "".join(lines))
    finished = submit("kubernetes", "--master", "k8s://node", "--", "cluster", then=f"cat log >&2; exit {own_status}")
    assert finished.returncode == status


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("yarn classify --input x", "the job is missing"),
        ("mesos -- classify", "there are no settings mesos"),
        ("yarn -- sort", "there is no job sort"),
        ("standalone -- classify", "names no master"),
        ("yarn -- classify", "run scripts/build_env.sh"),
    ],
)
def test_mistakes_are_named(submit, words, cause):
    finished = submit(*words.split(), archive="missing")
    assert (finished.returncode, finished.stdout) == (2, "") and cause in finished.stderr
