"""Hadoop's client on the driver and in the workers, with no server: viewfs shows a local folder."""

import pytest
from corpora import column, documents, record_of, write_lines

from cltc_spark.errors import UserError
from cltc_spark.storage import Storage


def test_a_job_reads_and_writes_through_hadoop(cltc, spark, tmp_path):
    spark.sparkContext._jsc.hadoopConfiguration().set("fs.viewfs.mounttable.test.link./disk", tmp_path.as_uri())
    records = []
    for run in range(2):
        records += documents("zh", 1, seed=run)
        write_lines(tmp_path / f"抓取 1/{run}.jsonl", records[-3:])
        cltc("ingest", "--input", "viewfs://test/disk/抓取*/*.jsonl", "--output", "viewfs://test/disk/out")
        record = record_of(tmp_path / "out")
        assert (record["files_read"], record["files_reused"]) == (1, run)
        assert (tmp_path / "out/current").read_text() == f"runs/{record['run']}"
        assert column(tmp_path / "out/documents", "label") == {found["id"]: found["label"] for found in records}


def test_a_uri_with_a_key_is_refused_without_showing_it():
    with pytest.raises(UserError, match="holds a password or key") as refusal:
        Storage().locate("s3a://name:dummy/secret@bucket/crawl")
    assert "dummy" not in str(refusal.value)
