import contextlib
import os
import shutil
import signal
import subprocess
import sys
from collections import Counter
from types import SimpleNamespace

import pytest

pytest.register_assert_rewrite("deployment")

from corpora import record_of  # noqa: E402
from deployment import crawl  # noqa: E402
from deployment.clusters import standalone_cluster, yarn_cluster  # noqa: E402
from deployment.servers import ROOT, Process  # noqa: E402
from deployment.stores import s3_server  # noqa: E402

signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped then too


@pytest.fixture(scope="session")
def archive(tmp_path_factory):
    """CLTC_ENV may name one that was built from the same sources."""
    if "CLTC_ENV" in os.environ:
        yield
        return
    path = tmp_path_factory.mktemp("archive") / "cltc env.tar.gz"
    subprocess.run([ROOT / "scripts/build_env.sh", path], check=True, env=os.environ | {"PYTHON": sys.executable})
    os.environ["CLTC_ENV"] = str(path)
    yield
    path.unlink()


@pytest.fixture(scope="session")
def local(tmp_path_factory):
    """The inputs, and what local mode makes of them."""
    folder = tmp_path_factory.mktemp("local")
    found = SimpleNamespace(inputs=folder / "inputs", classified=folder / "classified")
    right = Counter(record["label"] for record in crawl.write_inputs(found.inputs))
    _run_locally(crawl.classify, found.inputs, found.classified)
    record = record_of(found.classified)
    assert (record["answers"], record["rejected"], record["files_read"]) == (right, 2, crawl.FILES)
    return found


@pytest.fixture(scope="session")
def clustered(local):
    return _run_locally(crawl.cluster, local.inputs, local.inputs.with_name("clustered"))


def _run_locally(job, inputs, output):
    Process([sys.executable, "-m", "cltc_spark", *job(inputs, output)], output.with_suffix(".log")).finish()
    return output


@contextlib.contextmanager
def _folder(tmp_path_factory, name):
    """Only the logs are kept, as every executor unpacks its own environment."""
    folder = tmp_path_factory.mktemp(name)
    try:
        yield folder
    finally:
        for pattern in ("scratch", "hdfs", "*/app-*/*/environment", "**/*localDir*"):
            for path in list(folder.glob(pattern)):
                subprocess.run(["chmod", "-R", "u+w", path], check=False)
                shutil.rmtree(path, ignore_errors=True)
        for path in [*folder.glob("*/app-*/*/*.jar"), *folder.glob("*/app-*/*/*.gz")]:
            path.unlink()


@pytest.fixture(scope="module")
def standalone(archive, tmp_path_factory):
    with _folder(tmp_path_factory, "standalone") as folder, standalone_cluster(folder) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def yarn(archive, tmp_path_factory):
    with _folder(tmp_path_factory, "yarn") as folder, yarn_cluster(folder) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    with s3_server(tmp_path_factory.mktemp("s3")) as (server, properties):
        for_spark = {f"spark.hadoop.{key}": value for key, value in properties.items()}
        yield SimpleNamespace(server=server, properties=properties, spark_properties=for_spark)
