import os
import sys
from typing import NamedTuple

import pytest
from hypothesis import settings

from cltc_spark.cli import main
from cltc_spark.engine.session import local_settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


class Finished(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(scope="session")
def spark():
    """One small session for all tests. Commands that run in this process use it too."""
    from pyspark.sql import SparkSession

    os.environ |= {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
    config = local_settings() | {"spark.master": "local[2]", "spark.sql.shuffle.partitions": "2"}
    session = SparkSession.builder.config(map=config).getOrCreate()
    session.sparkContext.setLogLevel("OFF")
    return session


@pytest.fixture
def cltc(spark, capsys):
    """Runs a command in this process, and checks its exit status."""

    def run(*words, status=0):
        capsys.readouterr()
        finished = Finished(main([str(word) for word in words]), *capsys.readouterr())
        assert finished.status == status, finished.err
        return finished

    return run
