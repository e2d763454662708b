import os
import sys
from typing import NamedTuple

import pytest
from corpora import TOPICS, documents, write_lines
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


@pytest.fixture
def english(tmp_path):
    return write_lines(tmp_path / "english.jsonl", documents("en"))


@pytest.fixture
def chinese(tmp_path):
    return write_lines(tmp_path / "chinese.jsonl", documents("zh"), without=["label"])


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def lexicon(tmp_path):
    """Quicker to load than the bundled one."""
    english, chinese = (" ".join(TOPICS[language].values()).split() for language in ("en", "zh"))
    path = tmp_path / "lexicon.txt"
    path.write_text("".join(f"{a}\t{b}\n" for a, b in zip(english, chinese, strict=True)), encoding="utf-8")
    return path


@pytest.fixture
def classify(cltc, english, chinese, out, lexicon):
    """`cltc classify` on the small corpus. Keywords replace or add options, and None removes one."""

    def run(status=0, **options):
        options = {"labelled": english, "input": chinese, "output": out, "lexicon": lexicon} | options
        words = []
        for name, value in options.items():
            if value is not None:
                words += [f"--{name.replace('_', '-')}", *(value if isinstance(value, list) else [value])]
        return cltc("classify", *words, status=status)

    return run
