import shutil

import pytest
from corpora import documents, write_lines

from cltc_spark.errors import UserError
from cltc_spark.ingest.listing import list_files
from cltc_spark.storage import Storage


@pytest.mark.parametrize(
    ("kind", "log", "data"),
    [
        ("Delta", "_delta_log/00000000000000000000.json", "day=1/part-0.snappy.parquet"),
        ("Hudi", ".hoodie/hoodie.properties", "2024/01/a_0-1-2_20240101.parquet"),
        ("Iceberg", "metadata/v1.metadata.json", "data/day=1/00000-0-a.parquet"),
    ],
)
def test_no_path_into_a_table_with_a_log_is_read(tmp_path, kind, log, data):
    table = tmp_path / "lake/table"
    for name in (log, data):
        (table / name).parent.mkdir(parents=True)
        (table / name).write_text("{}")
    (tmp_path / "link").symlink_to((table / data).parent)
    (tmp_path / "links").mkdir()
    (tmp_path / "links/a.parquet").symlink_to(table / data)
    with pytest.raises(UserError, match="holds a table with a log"):
        list_files(Storage(), "--input", [shutil.make_archive(tmp_path / "packed", "tar", table)])
    for path in (
        tmp_path / "links",
        table,
        table.parent,
        table / "**/*.parquet",
        (table / data).parent,
        table / data,
        tmp_path / "link",
    ):
        with pytest.raises(UserError, match=f'{table} is a table of {kind}.*format\\("{kind.lower()}"\\)'):
            list_files(Storage(), "--input", [str(path)])


def test_a_streaming_job_gives_the_files_that_it_committed(spark, tmp_path):
    sink = tmp_path / "sink"
    spark.conf.set("spark.sql.streaming.fileSink.log.compactInterval", 2)
    for batch in range(3):
        write_lines(tmp_path / f"new/{batch}.json", documents("en", 1, batch))
    stream = (
        spark.readStream.schema("text string, label string").option("maxFilesPerTrigger", 1).json(str(tmp_path / "new"))
    )
    writer = stream.writeStream.partitionBy("label").option("checkpointLocation", str(tmp_path / "state"))
    writer.trigger(availableNow=True).start(str(sink)).awaitTermination()
    committed = sorted(sink.glob("*/part-*"))
    shutil.copy(committed[0], committed[0].with_name("part-00000-failed.snappy.parquet"))
    for path in (sink, sink / "*/*.parquet"):
        listing = list_files(Storage(), "--input", [str(path)])
        assert [file.path for file in listing.files] == list(map(str, committed)) and len(committed) == 9
        assert listing.skipped["file that a streaming job did not commit"] == 1
