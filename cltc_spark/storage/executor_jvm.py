"""A Hadoop client for a Python worker, which Spark gives no way to call its executor's."""

import functools
import itertools
import os
import subprocess
import sys
import threading
import zlib
from collections.abc import Iterable
from typing import Any

import psutil
from py4j.java_gateway import GatewayParameters, JavaGateway
from pyspark import SparkFiles

from cltc_spark.storage.hadoop import HadoopFileSystem
from cltc_spark.storage.local import worker_scratch

_JAVA_OPTIONS = [
    *["-Xms16m", "-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"],
    "-XX:+ExitOnOutOfMemoryError",
    # Warnings go to standard error. The executor's own log settings may name files that only it should write.
    "-Dlog4j2.loggerContextFactory=org.apache.logging.log4j.simple.SimpleLoggerContextFactory",
    "-Dorg.apache.logging.log4j.simplelog.level=WARN",
]
_gateways: list[subprocess.Popen[bytes]] = []  # each JVM ends when its standard input is closed, so keep that open


@functools.lru_cache(1)
def executor_file_system(packed_configuration: bytes, node_jars: tuple[str, ...]) -> HadoopFileSystem:
    jvm = _jvm(node_jars)
    configuration = jvm.org.apache.hadoop.conf.Configuration(False)
    configuration.addResource(jvm.java.io.ByteArrayInputStream(zlib.decompress(packed_configuration)))
    jvm.org.apache.hadoop.security.UserGroupInformation.setConfiguration(configuration)
    return HadoopFileSystem(jvm, configuration, worker_scratch())


@functools.cache
def _jvm(node_jars: tuple[str, ...]) -> Any:
    """A small JVM that ends with this process, however that ends."""
    environment = dict(os.environ)
    if user := environment.get("SPARK_USER"):  # the submitter, as whom the executor acts too
        environment["HADOOP_USER_NAME"] = user
    command = [*_java_like_executor(node_jars), "py4j.GatewayServer", "--die-on-broken-pipe", "--enable-auth", "0"]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
    _gateways.append(process)
    assert process.stdout is not None
    for line in process.stdout:
        if line.strip().isdigit():
            port, token = int(line), process.stdout.readline().decode().strip()
            break
        _log([line])  # Java's own warnings come first
    else:
        raise OSError(f"a worker's Hadoop client ended with status {process.wait()}: see the executor's log")
    threading.Thread(target=_log, args=(process.stdout,), daemon=True).start()
    return JavaGateway(gateway_parameters=GatewayParameters(port=port, auth_token=token)).jvm


def _java_like_executor(node_jars: tuple[str, ...]) -> list[str]:
    """The executor's Java, system properties and class path."""
    executor = next((parent for parent in psutil.Process().parents() if parent.name() == "java"), None)
    if executor is None:
        raise OSError("this Python worker was not started by a Java executor, so it cannot reach Hadoop's files")
    words = list(itertools.takewhile(lambda word: not word.startswith("org.apache.spark."), executor.cmdline()))
    given = [value for flag, value in itertools.pairwise(words) if flag in ("-cp", "-classpath")]
    given = given or [os.environ.get("CLASSPATH", "")]  # as on YARN
    submitted = [os.path.join(folder, "*") for folder in (SparkFiles.getRootDirectory(), os.getcwd())]
    inherited = [
        word
        for word in words
        if word.startswith(("-D", "--add-opens=")) and not word.startswith(("-Dspark", "-Dlog4j"))
    ]
    return [executor.exe(), "-cp", os.pathsep.join([*given, *submitted, *node_jars]), *inherited, *_JAVA_OPTIONS]


def _log(lines: Iterable[bytes]) -> None:
    for line in lines:
        sys.stderr.write(line.decode(errors="replace"))
