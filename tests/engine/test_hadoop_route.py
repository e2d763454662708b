"""Hadoop's client on the driver and in the workers, with no server: viewfs shows a local folder."""

import shutil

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


def test_archives_and_the_logs_of_tables_are_seen_through_hadoop(cltc, spark, tmp_path):
    spark.sparkContext._jsc.hadoopConfiguration().set("fs.viewfs.mounttable.packed.link./disk", tmp_path.as_uri())
    for seed, kind in enumerate(["zip", "tar", "gztar"]):
        write_lines(tmp_path / kind / "part-0", documents("zh", 1, seed))
        shutil.make_archive(tmp_path / "crawl" / kind, kind, tmp_path / kind)
    write_lines(tmp_path / "crawl/part-0.json", documents("zh", 1, 9))
    job = ["ingest", "--input", "viewfs://packed/disk/crawl", "--output", tmp_path / "out"]
    cltc(*job)
    assert (record_of(tmp_path / "out")["documents"], record_of(tmp_path / "out")["rejected"]) == (12, 0)
    (tmp_path / "crawl/.hoodie").mkdir()
    assert "Hudi" in cltc(*job, status=2).err


def test_a_uri_with_a_key_is_refused_without_showing_it():
    with pytest.raises(UserError, match="holds a password or key") as refusal:
        Storage().locate("s3a://name:dummy/secret@bucket/crawl")
    assert "dummy" not in str(refusal.value)
