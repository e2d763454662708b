"""A master and two workers whose Python has none of the packages, on a shared disk."""

import glob
import os
import subprocess
import sys

import pytest
from deployment import crawl
from deployment.clusters import run_with_faults

OURS = f"{sys.version_info.major}.{sys.version_info.minor}"


def test_a_lost_executor_and_speculation_leave_the_results_of_local_mode(standalone, local, tmp_path):
    run_with_faults(standalone, tmp_path, *crawl.classify(local.inputs, tmp_path / "out"))
    crawl.assert_same_classification(tmp_path / "out", local.classified)


def refusal(cluster, local, output, python):
    said = cluster.start_without_archive(*crawl.classify(local.inputs, output), python=python).finish(2)
    assert not output.exists()
    (line,) = (line for line in said.splitlines() if line.startswith("cltc: error:"))
    assert "scripts/build_env.sh" in line
    return line


def test_missing_packages_are_named(standalone, local, tmp_path):
    line = refusal(standalone, local, tmp_path / "out", f"python{OURS}")
    assert f"({standalone.folder}/python/bin/python{OURS}) lacks cltc_spark, numpy, scipy" in line


def test_a_missing_python_is_named(standalone, local, tmp_path):
    assert "cannot start their Python (python0.0)" in refusal(standalone, local, tmp_path / "out", "python0.0")


def test_another_python_version_is_named(standalone, local, tmp_path):
    version, python = another_python()
    assert f"run Python {version} and the driver {OURS}" in refusal(standalone, local, tmp_path / "out", python)


def another_python():
    folders = [*os.get_exec_path(), *glob.glob(os.path.expanduser("~/.pyenv/versions/*/bin"))]
    for version in ("3.12", "3.11", "3.13"):
        for python in (f"{folder}/python{version}" for folder in folders if version != OURS):
            if os.path.exists(python) and not subprocess.run([python, "-V"], capture_output=True).returncode:
                return version, python
    return pytest.skip("needs a second version of Python")


def test_the_servers_listen_only_on_loopback(standalone):
    assert [server.listening_addresses() for server in standalone.servers] == [{"127.0.0.1"}] * 3
