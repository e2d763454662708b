"""A standalone cluster and a YARN cluster on loopback, and jobs submitted to them."""

import contextlib
import itertools
import json
import os
import sys
import venv
from dataclasses import dataclass, field
from pathlib import Path

from deployment.servers import JAVA, LOOPBACK, ROOT, SMALL_JVM, SPARK_HOME, Process, fetched, free_ports

HERE = Path(__file__).parent
USER = "analyst"  # not the owner of the servers, who may do anything on HDFS
_SMALL = {
    "spark.driver.memory": "600m",
    "spark.executor.memory": "600m",
    "spark.executor.cores": 1,
    "spark.driver.extraJavaOptions": SMALL_JVM,
    "spark.executor.extraJavaOptions": SMALL_JVM,
    "spark.ui.enabled": "false",
    "spark.network.timeout": "600s",
    "spark.python.authenticate.socketTimeout": "120s",
}
_numbers = itertools.count()


def as_options(properties):
    return [word for key, value in properties.items() for word in ("--conf", f"{key}={value}")]


@dataclass
class Cluster:
    settings: str  # in conf/spark
    folder: Path
    options: list = field(default_factory=list)
    environment: dict = field(default_factory=dict)
    servers: list = field(default_factory=list)

    def start(self, *job, options=()):
        return self._start([ROOT / "scripts/submit.sh", self.settings, *self._options(options), "--", *job])

    def run(self, *job, options=(), status=0):
        return self.start(*job, options=options).finish(status)

    def start_without_archive(self, job, *words, python):
        pythons = as_options({"spark.pyspark.python": python, "spark.pyspark.driver.python": sys.executable})
        script = ROOT / f"jobs/{job}.py"
        return self._start([SPARK_HOME / "bin/spark-submit", *self._options(pythons), script, *words])

    def logs(self):
        """All that drivers, executors and servers have said."""
        paths = [path for pattern in ("*.log", "stdout", "stderr") for path in self.folder.rglob(pattern)]
        return "".join(path.read_text(encoding="utf-8", errors="replace") for path in paths)

    def _options(self, own):
        return [*as_options(_SMALL | {"spark.local.dir": self.folder / "scratch"}), *self.options, *own]

    def _start(self, command):
        submitter = {"SPARK_HOME": str(SPARK_HOME), "PYTHON": sys.executable, "HADOOP_USER_NAME": USER}
        environment = os.environ | LOOPBACK | submitter | self.environment
        return Process(command, self.folder / f"job-{next(_numbers)}.log", env=environment, cwd=self.folder)


class Sabotage:
    """Orders for sabotage/sitecustomize.py."""

    def __init__(self, folder, *orders):
        self._folder = folder
        for order in orders:
            self.give(order)
        self.options = as_options(
            {"spark.executorEnv.PYTHONPATH": HERE / "sabotage", "spark.executorEnv.SABOTAGE": folder}
        )

    def give(self, order):
        (self._folder / order).touch()

    def was_taken(self, order):
        return (self._folder / f"{order}.taken").exists()


def run_with_faults(cluster, folder, *job):
    """One task stalls until a speculative copy overtakes it, and later an executor is killed."""
    sabotage, events = Sabotage(folder, "stall", "kill"), folder / "events"
    events.mkdir()
    properties = {
        "spark.speculation": "true",
        "spark.speculation.quantile": 0.1,
        "spark.speculation.multiplier": 1,
        "spark.speculation.efficiency.enabled": "false",
        "spark.eventLog.enabled": "true",
        "spark.eventLog.compress": "false",
        "spark.eventLog.rolling.enabled": "false",
        "spark.eventLog.dir": events.as_uri(),
    }
    cluster.run(*job, options=[*sabotage.options, *as_options(properties)])
    assert sabotage.was_taken("stall") and sabotage.was_taken("kill")
    (log,) = events.glob("app-*")
    happened = [json.loads(line) for line in log.read_text(encoding="utf-8").splitlines()]
    ends = [event for event in happened if event["Event"] == "SparkListenerTaskEnd"]
    assert any(end["Task Info"]["Speculative"] and end["Task End Reason"]["Reason"] == "Success" for end in ends)
    assert any(event["Event"] == "SparkListenerExecutorRemoved" for event in happened)


def node_environment(folder):
    """For a node whose Python has no packages."""
    venv.create(folder / "python", symlinks=True)
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "PYSPARK"))}
    return kept | LOOPBACK | {"PATH": f"{folder}/python/bin:{os.environ['PATH']}", "SPARK_HOME": str(SPARK_HOME)}


@contextlib.contextmanager
def standalone_cluster(folder):
    environment = node_environment(folder) | {
        "SPARK_DAEMON_MEMORY": "256m",
        "SPARK_DAEMON_JAVA_OPTS": f"{SMALL_JVM} -Dspark.master.rest.enabled=false -Dspark.worker.timeout=600",
        "SPARK_LOCAL_DIRS": str(folder / "scratch"),
        "SPARK_SCALA_VERSION": next(SPARK_HOME.glob("jars/spark-core_*")).name.split("_")[1].split("-")[0],
    }
    (port,) = free_ports(1)
    url = f"spark://127.0.0.1:{port}"
    with contextlib.ExitStack() as running:

        def start(name, kind, *words):
            command = [SPARK_HOME / "bin/spark-class", f"org.apache.spark.deploy.{kind}", "--webui-port", 0, *words]
            return running.enter_context(Process(command, folder / f"{name}.log", env=environment, cwd=folder))

        master = start("master", "master.Master", "--host", "127.0.0.1", "--port", port)
        master.wait_until(lambda: "ALIVE" in master.said)
        # Two names for loopback, as Spark runs a speculative task only on another host.
        workers = [
            start(host, "worker.Worker", "--host", host, "--cores", 1, "--memory", "1g", "-d", folder / host, url)
            for host in ("127.0.0.1", "localhost")
        ]
        master.wait_until(lambda: master.said.count("Registering worker") >= len(workers))
        yield Cluster("standalone", folder, ["--master", url], servers=[master, *workers])


@contextlib.contextmanager
def yarn_cluster(folder):
    """With HDFS as the default file system."""
    conf, environment = folder / "conf", node_environment(folder)
    conf.mkdir()
    class_path = f"{fetched('yarn')}/*:{SPARK_HOME}/jars/*"
    command = [JAVA, "-Xmx700m", *SMALL_JVM.split(), "--add-opens=java.base/java.lang=ALL-UNNAMED", "-cp", class_path]
    command += [HERE / "hadoop/MiniCluster.java", folder, USER]
    with Process(command, folder / "hadoop.log", env=environment, cwd=folder) as server:
        server.wait_until((conf / "ready").exists)
        properties = {
            "spark.executor.instances": 2,
            "spark.driver.memoryOverhead": "400m",
            "spark.executor.memoryOverhead": "400m",
            "spark.yarn.am.waitTime": "600s",
            "spark.yarn.jars": f"local:{SPARK_HOME}/jars/*",
        }
        for name, value in LOOPBACK.items():
            properties |= {f"spark.yarn.appMasterEnv.{name}": value, f"spark.executorEnv.{name}": value}
        yield Cluster("yarn", folder, as_options(properties), {"HADOOP_CONF_DIR": str(conf)}, [server])
