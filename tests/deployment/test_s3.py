"""s3a:// on SeaweedFS, from the standalone cluster and from local mode."""

from dataclasses import replace

import pytest
from deployment import crawl
from deployment.clusters import Cluster, as_options, run_with_faults
from deployment.remote_checks import FileChecks, JobChecks, Site
from deployment.servers import fetched
from deployment.stores import BUCKET, hadoop_client


@pytest.fixture(scope="module")
def site(standalone, s3, local):
    jars = sorted(fetched("s3").glob("*.jar"))
    options = [*standalone.options, "--jars", ",".join(map(str, jars)), *as_options(s3.spark_properties)]
    with hadoop_client(s3.properties, jars) as client:
        site = Site(
            replace(standalone, options=options, servers=[*standalone.servers, s3.server]), client, f"{BUCKET}/a"
        )
        client.put(local.inputs, site.inputs)
        yield site


@pytest.fixture
def one_machine(s3, tmp_path):
    return Cluster("local", tmp_path, ["--master", "local[2]", *as_options(s3.spark_properties)])


class TestFiles(FileChecks):
    pass


class TestJobs(JobChecks):
    def test_a_lost_executor_and_speculation_change_nothing(self, site, local, tmp_path):
        run_with_faults(site.cluster, tmp_path, *crawl.classify(site.inputs, f"{BUCKET}/faults"))
        crawl.assert_same_classification(site.client.get(f"{BUCKET}/faults", tmp_path / "out"), local.classified)


def test_packages_brings_the_connector_to_local_mode(site, one_machine, local, tmp_path):
    version = next(fetched("s3").glob("hadoop-aws-*.jar")).stem.rpartition("-")[2]
    options = ["--packages", f"org.apache.hadoop:hadoop-aws:{version}", "--conf", f"spark.jars.ivy={fetched('')}/ivy"]
    one_machine.run(*crawl.classify(site.inputs, tmp_path / "out"), options=options)
    crawl.assert_same_classification(tmp_path / "out", local.classified)


def test_a_missing_connector_is_named(one_machine, tmp_path):
    said = one_machine.run("ingest", "--input", f"{BUCKET}/a", "--output", tmp_path / "out", status=2)
    assert f"cltc: error: Spark has no connector for {BUCKET}/a" in said


def test_a_wrong_key_is_refused_and_not_shown(site, tmp_path):
    options = as_options({"spark.hadoop.fs.s3a.secret.key": "dummy-wrong-key"})
    said = site.cluster.run("ingest", "--input", site.inputs, "--output", tmp_path / "out", options=options, status=2)
    assert f"cltc: error: {site.inputs}" in said and "Permission denied" in said
    assert "dummy-wrong-key" not in said
