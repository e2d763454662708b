"""Starts and stops the tests' processes."""

import contextlib
import os
import socket
import subprocess
import time
from pathlib import Path

import psutil
import pyspark

ROOT = Path(__file__).parents[2]
SPARK_HOME = Path(pyspark.__file__).parent
JAVA = f"{os.environ['JAVA_HOME']}/bin/java" if "JAVA_HOME" in os.environ else "java"
SMALL_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -Djava.net.preferIPv4Stack=true"
LOOPBACK = {"SPARK_LOCAL_IP": "127.0.0.1", "AWS_EC2_METADATA_DISABLED": "true"}
PATIENCE_SECONDS = 900


class Process:
    def __init__(self, command, log, **options):
        self.log = log
        options.setdefault("env", os.environ | LOOPBACK)
        with open(log, "wb") as file:
            self._popen = subprocess.Popen(
                list(map(str, command)), stdin=subprocess.DEVNULL, stdout=file, stderr=subprocess.STDOUT, **options
            )

    @property
    def said(self):
        return self.log.read_text(encoding="utf-8", errors="replace")

    def wait_until(self, condition):
        def reached():
            assert self._popen.poll() is None, self.said[-6000:]
            return condition()

        wait_until(reached)

    def finish(self, status=0):
        try:
            assert self._popen.wait(PATIENCE_SECONDS) == status, self.said[-6000:]
        finally:
            self.stop()
        return self.said

    def family(self):
        if self._popen.poll() is not None:
            return []
        process = psutil.Process(self._popen.pid)
        return [process, *process.children(recursive=True)]

    def listening_addresses(self):
        found = set()
        for process in self.family():
            with contextlib.suppress(psutil.Error):
                found |= {held.laddr.ip for held in process.net_connections() if held.status == psutil.CONN_LISTEN}
        return {address.removeprefix("::ffff:") for address in found}

    def stop(self):
        for process in self.family():
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        self._popen.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


def wait_until(condition, seconds=PATIENCE_SECONDS):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.2)


def free_ports(count):
    with contextlib.ExitStack() as held:
        return [held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def hadoop_clients_in(folder):
    """The JVMs that Python workers started under a folder, including any that outlived their worker."""
    return [
        process
        for process in psutil.process_iter(["cmdline", "cwd"])
        if "py4j.GatewayServer" in (process.info["cmdline"] or ())
        and (process.info["cwd"] or "").startswith(str(folder))
    ]


def fetched(name):
    path = Path(os.environ.get("CLTC_TEST_TOOLS", ""), name)
    assert path.exists(), f"{path} is missing: run these tests with scripts/test_clusters.sh"
    return path
