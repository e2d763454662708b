"""HDFS and YARN, in cluster deploy mode."""

import os
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from deployment import crawl
from deployment.clusters import USER, as_options
from deployment.remote_checks import FileChecks, JobChecks, Site
from deployment.stores import SECRET_KEY, hadoop_client

from cltc_spark.storage.hadoop import HadoopFileSystem


@pytest.fixture(scope="module")
def site(yarn, local):
    default = ElementTree.parse(yarn.folder / "conf/core-site.xml").findtext("property[name='fs.defaultFS']/value")
    cluster = replace(yarn, options=[*yarn.options, *as_options({"spark.hadoop.fs.s3a.secret.key": SECRET_KEY})])
    with hadoop_client({"fs.defaultFS": default}) as client:
        site = Site(cluster, client, f"{default}/user/{USER}")
        client.put(local.inputs, site.inputs)
        # From there, a node fetches it once for all jobs.
        cluster.environment = yarn.environment | {"CLTC_ENV": f"{site.home}/cltc-env.tar.gz"}
        client.put(Path(os.environ["CLTC_ENV"]), cluster.environment["CLTC_ENV"])
        yield site


class TestFiles(FileChecks):
    def test_a_refusal_is_a_permission_error(self, site):
        with pytest.raises(PermissionError, match=f"user={USER}"):
            HadoopFileSystem(site.client.jvm, site.client.configuration).write("hdfs:///file", lambda file: None)


class TestJobs(JobChecks):
    def test_tasks_write_as_the_submitter(self, site, first):
        assert site.client.owners(f"{first[0]}/blocks") == {USER}

    def test_bare_paths_are_on_hdfs_but_for_files_that_were_sent_along(self, site, local, tmp_path):
        (tmp_path / "job.toml").write_text(
            'job = "classify"\noutput = "bare"\nlexicon = "lexicon.tsv"\n'
            f'labelled = ["hdfs:///user/{USER}/inputs/labelled.jsonl"]\n'
            f'input = ["/user/{USER}/inputs/{crawl.CRAWL}"]\n',
            encoding="utf-8",
        )
        site.cluster.run("run", "job.toml", options=["--files", f"{tmp_path}/job.toml,{local.inputs}/lexicon.tsv"])
        crawl.assert_same_classification(site.client.get(f"{site.home}/bare", tmp_path / "out"), local.classified)

    def test_a_mistake_keeps_its_exit_status(self, site):
        site.cluster.run("ingest", "--input", "nowhere", "--output", "unused", status=2)
        assert "cltc: error: --input nowhere does not exist" in site.cluster.logs()
