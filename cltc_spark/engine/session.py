"""Spark for a command: the submitter's own under spark-submit, and otherwise a local one that fits the machine."""

import atexit
import contextlib
import os
import re
import shutil
import signal
import sys
import tempfile
import threading
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import psutil
from pyspark import SparkConf, SparkContext
from pyspark.java_gateway import launch_gateway

from cltc_spark.errors import UserError
from cltc_spark.storage import Storage

_JAVA_HINT = "sudo apt-get install -y default-jre-headless, or conda install -c conda-forge openjdk=17"
# The JVM only schedules tasks and passes bytes on, so a quick start is worth more than its optimiser.
_LOCAL_JAVA_OPTIONS = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData"


def is_submitted() -> bool:
    return "PYSPARK_GATEWAY_PORT" in os.environ


class Engine:
    """Starts Spark on first use. It then serves every job of the process, and stops with it."""

    def __init__(self, name: str, *, verbose: bool = False) -> None:
        self._name, self._verbose = name, verbose
        self._context: SparkContext | None = None

    def context(self) -> SparkContext:
        if self._context is None:
            self._context = SparkContext._active_spark_context or self._start()
        return self._context

    def storage(self) -> Storage:
        """Where Spark is someone else's, a path without a scheme means what it means to that Spark."""
        return Storage(self.context, hadoop_default=is_submitted() or SparkContext._active_spark_context is not None)

    def _start(self) -> SparkContext:
        warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")  # no job uses pandas
        on_interrupt = signal.getsignal(signal.SIGINT)
        if is_submitted():
            context = SparkContext()
            atexit.register(context.stop)  # or YARN takes the application for failed; our own JVM ends with its pipe
        else:
            os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
            settings = {}
            if not _is_configured():
                os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")  # needs no network, and opens no port to one
                settings = local_settings()
            conf = SparkConf(loadDefaults=False).setAll(list(settings.items())).setAppName(self._name)
            with self._java_log() as log:
                gateway = SparkContext._gateway or launch_gateway(conf, {"stdout": log, "stderr": log})
                context = SparkContext(conf=conf, gateway=gateway)
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGINT, on_interrupt)  # PySpark's prints tracebacks; a job cancels its own work
        if not self._verbose:
            context.setLogLevel("WARN" if is_submitted() else "ERROR")
        return context

    @contextlib.contextmanager
    def _java_log(self) -> Iterator[IO[bytes] | None]:
        """Keeps the JVM's chatter off the terminal, and explains a failure to start."""
        home = os.environ.get("JAVA_HOME")
        if not shutil.which("java", path=f"{home}/bin" if home else None):
            where = f"JAVA_HOME ({home}) holds no Java" if home else "Java is not installed"
            raise UserError(f"{where}, and Spark needs version 17 or later: {_JAVA_HINT}")
        with tempfile.TemporaryFile() as log:
            try:
                yield None if self._verbose else log
            except RuntimeError as error:
                log.seek(0)
                said = log.read().decode(errors="replace")
                if "UnsupportedClassVersionError" in said:
                    raise UserError(f"Spark needs Java 17 or later: {_JAVA_HINT}") from error
                causes = re.findall(r"^.*(?:Error|Exception).*$", said, re.MULTILINE) or [str(error)]
                raise OSError(f"Spark did not start: {causes[0]}") from error


def _is_configured() -> bool:
    folder = os.environ.get("SPARK_CONF_DIR") or f"{os.environ.get('SPARK_HOME', '')}/conf"
    return "PYSPARK_SUBMIT_ARGS" in os.environ or Path(folder, "spark-defaults.conf").exists()


def local_settings() -> dict[str, str]:
    return {
        "spark.master": "local[*,3]",  # a task gets three tries, as the system may kill a Python worker
        "spark.driver.memory": f"{max(1024, psutil.virtual_memory().total // 4 >> 20)}m",
        "spark.driver.maxResultSize": "0",
        "spark.driver.extraJavaOptions": f"{_LOCAL_JAVA_OPTIONS} -Xms128m",
        "spark.python.unix.domain.socket.enabled": "true",  # TCP stalls on each task's small messages
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
