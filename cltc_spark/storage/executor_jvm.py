"""A Hadoop client for a Python worker, which Spark gives no way to call its executor's."""

import functools
import os
from typing import Any

import psutil
from py4j.java_gateway import GatewayParameters, JavaGateway, launch_gateway
from pyspark import SparkFiles

from cltc_spark.storage.hadoop import HadoopFileSystem

_JAVA_OPTIONS = ["-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"]


@functools.lru_cache(1)
def executor_file_system(configuration_xml: str) -> HadoopFileSystem:
    jvm = _jvm()
    configuration = jvm.org.apache.hadoop.conf.Configuration(False)
    configuration.addResource(jvm.java.io.ByteArrayInputStream(configuration_xml.encode()))
    return HadoopFileSystem(jvm, configuration)


@functools.cache
def _jvm() -> Any:
    """A small JVM with the executor's Java, class path and environment. It ends with this process."""
    executor = next(parent for parent in psutil.Process().parents() if parent.name() == "java")
    words = executor.cmdline()
    given = [words[place + 1] for place, word in enumerate(words) if word in ("-cp", "-classpath")]
    submitted = [os.path.join(folder, "*") for folder in (SparkFiles.getRootDirectory(), os.getcwd())]
    class_path = os.pathsep.join([*given, os.environ.get("CLASSPATH", ""), *submitted])
    properties = [word for word in words if word.startswith(("-Djava.security.", "-Djava.net", "-Djavax.net"))]
    port, token = launch_gateway(
        jarpath=executor.exe(),  # it must name some file; Spark's class path has Py4J already
        classpath=class_path,
        javaopts=_JAVA_OPTIONS + properties,
        java_path=executor.exe(),
        die_on_exit=True,
        enable_auth=True,
    )
    return JavaGateway(gateway_parameters=GatewayParameters(port=port, auth_token=token)).jvm
