"""--keep-columns and --date-column, from every format to every table."""

import gzip
from datetime import UTC, date, datetime
from decimal import Decimal

import duckdb
import pandas
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from corpora import capture, column, documents, record_of, rows, write_lines, write_table

from cltc_spark.readers import formats

TYPES = {"views": pa.int64(), "score": pa.float64(), "zip": pa.string(), "paid": pa.bool_()}
RECORDS = [
    {"id": row["id"], "text": row["text"], "views": n or None, "score": n / 4, "zip": f"{n:05}", "paid": n % 2 == 0}
    | {"published": f"2024-03-{n + 1:02}"}
    for n, row in enumerate(documents("zh"))
]


def write(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".jsonl":
        return write_lines(path, records)
    if path.suffix == ".parquet":
        pq.write_table(pa.Table.from_pylist(records), path)
        return path
    return write_table(path, [list(records[0]), *(list(record.values()) for record in records)])


def assert_carried(table):
    found = pq.read_table(table)
    assert found.schema.names[-5:] == ["date", *TYPES]
    assert {name: found.schema.field(name).type for name in TYPES} == TYPES
    for name in TYPES:
        assert column(table, name) == {record["id"]: record[name] for record in RECORDS}
    assert column(table, "date") == {record["id"]: datetime.fromisoformat(record["published"]) for record in RECORDS}


@pytest.fixture
def ingest(cltc, out):
    return lambda given, *words, status=0: cltc("ingest", "--input", given, "--output", out, *words, status=status)


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl", "parquet"])
def test_every_format_gives_the_same_columns(ingest, tmp_path, out, suffix):
    ingest(write(tmp_path / f"a.{suffix}", RECORDS), "--keep-columns", ",".join(TYPES), "--date-column", "Published")
    assert_carried(out / "documents")
    assert record_of(out)["notes"] == []


def test_every_job_carries_them_from_a_mix_of_formats(classify, cltc, lexicon, tmp_path, out, spark):
    for place, suffix in enumerate(["csv", "xlsx", "jsonl", "parquet"]):
        write(tmp_path / f"crawl/a.{suffix}", RECORDS[place::4])
    classify(input=tmp_path / "crawl", keep_columns=["views,score", "zip", "paid"], date_column="published")
    assert_carried(out / "predictions")
    assert spark.read.parquet(str(out / "predictions")).where("paid and date >= '2024-03-29'").count() == 1
    assert duckdb.sql(f"select sum(views) from '{out}/predictions/*.parquet'").fetchall() == [(sum(range(30)),)]
    given = ["--input", tmp_path / "crawl", "--keep-columns", ",".join(TYPES), "--date-column", "published"]
    cltc("predict", "--model", out / "model", *given, "--output", tmp_path / "later", "--partitions", 5)
    assert_carried(tmp_path / "later/predictions")
    cltc("cluster", "--clusters", 3, "--lexicon", lexicon, *given, "--output", tmp_path / "topics")
    assert_carried(tmp_path / "topics/assignments")


def test_parquet_and_excel_types_stay(ingest, tmp_path, out):
    own = {
        "small": pa.array([1, None], pa.int16()),
        "price": pa.array([Decimal("1.50"), None], pa.decimal128(8, 2)),
        "tags": pa.array([["a", "b"], []]),
        "place": pa.array([{"x": 1.5, "at": date(2024, 1, 1)}, None]),
        "seen": pa.array([datetime(2024, 3, 5, 12, tzinfo=UTC), None], pa.timestamp("us", "Asia/Shanghai")),
        "empty": pa.array([None, None], pa.float32()),
    }
    more = {"kind": pa.array(["x", "y"]).dictionary_encode(), "nanos": pa.array([1000, 2000], pa.timestamp("ns"))}
    pq.write_table(pa.table({"text": ["bank", "loan"], **own, **more}), tmp_path / "a.parquet")
    ingest(tmp_path / "a.parquet", "--keep-columns", *own, *more, "--date-column", "seen")
    found = pq.read_table(out / "documents")
    assert found.select(list(own)).equals(pa.table(own))
    assert found["date"].to_pylist() == [datetime(2024, 3, 5, 12), None]
    assert (found["kind"].to_pylist(), found["nanos"].type) == (["x", "y"], pa.timestamp("us"))

    write_table(
        tmp_path / "a.xlsx", [["text", "code", "day", "at"], ["bank", "123", date(2024, 3, 5), datetime(2024, 3, 5, 9)]]
    )
    ingest(tmp_path / "a.xlsx", "--keep-columns", "code,day", "--date-column", "at")
    [row] = rows(out / "documents")
    assert (row["code"], row["day"], row["date"]) == ("123", date(2024, 3, 5), datetime(2024, 3, 5, 9))


def test_folders_that_spark_partitioned_are_columns(ingest, spark, tmp_path, out):
    records = [("a", "bank", "news/财经", 7, date(2024, 3, 5)), ("b", "loan", None, 8, date(2024, 3, 6))]
    frame = spark.createDataFrame(records, "id string, text string, site string, shard int, day date")
    frame.selectExpr("*", "timestamp '2024-03-05 12:00:00Z' as seen").write.partitionBy("site", "shard", "day").parquet(
        str(tmp_path / "crawl")
    )
    (tmp_path / "crawl/site=blog").mkdir()
    (tmp_path / "crawl/site=blog/page.txt").write_text("doctor")
    ingest(tmp_path / "crawl", "--keep-columns", "site,shard,day,seen", "--date-column", "day")
    found = {row["text"]: [row[name] for name in ("site", "shard", "day", "date")] for row in rows(out / "documents")}
    assert found == {
        "bank": ["news/财经", 7, date(2024, 3, 5), datetime(2024, 3, 5)],
        "loan": [None, 8, date(2024, 3, 6), datetime(2024, 3, 6)],
        "doctor": ["blog", None, None, None],
    }
    assert column(out / "documents", "seen")["a"] == datetime(2024, 3, 5, 12, tzinfo=UTC)
    assert "`date` is null for 1 of the documents, whose `day` is empty or missing" in record_of(out)["notes"]


def test_a_capture_has_its_own_date_and_other_input_has_no_such_column(ingest, tmp_path, out):
    undated = capture("http://b/", "loan").replace(b"2024-01-01", b"not a date")
    (tmp_path / "a.warc").write_bytes(capture("http://a/", "old", 2) + capture("http://a/", "new", 9) + undated)
    ingest(tmp_path / "a.warc")
    assert column(out / "documents", "date") == {"http://a/": datetime(2024, 1, 9), "http://b/": None}
    ingest(write(tmp_path / "a.csv", RECORDS))
    assert "date" not in rows(out / "documents")[0]


def test_rejects_carry_them_and_a_name_that_is_taken_is_changed(classify, tmp_path, english, out):
    records = [record | {"Source": "wire", "reason": "x", "date": "soon"} for record in RECORDS]
    records[5]["text"] = None
    english.write_text(english.read_text() + "broken\n")
    said = classify(input=write(tmp_path / "a.csv", records), keep_columns="Source,reason,date,views").out
    assert "`Source` is `input_Source` in predictions" in said
    row = rows(out / "predictions")[0]
    assert [row[name] for name in ("source", "input_Source", "reason", "date")] == [
        f"{tmp_path}/a.csv",
        "wire",
        "x",
        "soon",
    ]
    found = [(row["role"], row["reason"], row["input_reason"], row["views"]) for row in rows(out / "rejects")]
    assert sorted(found) == [("input", "no text", "x", 5), ("labelled", "not valid JSON", None, None)]


def test_the_type_follows_the_files_of_each_run_without_reading_them_again(ingest, tmp_path, out):
    for name in "abc":
        write(tmp_path / f"crawl/{name}.csv", [{"id": name, "text": "bank", "size": "1.50"}])
    write(tmp_path / "crawl/0.csv", [{"id": "old", "text": "bank"}])
    for last, expected in [("2", 1.5), ("large", "1.50"), ("3", 1.5)]:
        write(tmp_path / "crawl/d.csv", [{"id": "d", "text": "bank", "size": last}])
        ingest(tmp_path / "crawl", "--keep-columns", "size")
        sizes = column(out / "documents", "size")
        assert (sizes["a"], sizes["old"]) == (expected, None)
    assert record_of(out)["files_read"] == 1
    ingest(tmp_path / "crawl", "--keep-columns", "id")
    assert column(out / "documents", "input_id")["a"] == "a"


def test_one_late_date_settles_the_order_of_a_whole_file(ingest, tmp_path, out, monkeypatch):
    monkeypatch.setattr(formats, "SPLIT_BYTES", 1000)
    records = [record | {"published": "03/04/2024"} for record in RECORDS]
    refusal = ingest(write(tmp_path / "a.jsonl", records), "--date-column", "published", status=2).err
    assert f"'03/04/2024' in {tmp_path}/a.jsonl could be 4 March 2024 or 3 April 2024: give --date-order" in refusal
    assert not out.exists()
    ingest(tmp_path / "a.jsonl", "--date-column", "published", "--date-order", "mdy")
    assert set(column(out / "documents", "date").values()) == {datetime(2024, 3, 4)}
    records[-1]["published"], records[-2]["published"] = "13/04/2024", "unknown"
    said = ingest(write(tmp_path / "a.jsonl", records), "--date-column", "published").out
    assert set(column(out / "documents", "date").values()) == {datetime(2024, 4, 3), datetime(2024, 4, 13), None}
    assert "was read day first" in said and "null for 1 of the documents" in said and "'unknown'" in said


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["--keep-columns", "views,veiws"], "has no column 'veiws' (columns found: id, text, views,"),
        (["--date-column", "day"], "published): give one of them to --date-column"),
        (["--date-column", "paid"], "--date-column paid holds no dates"),
        (["--date-order", "dmy"], "--date-order needs --date-column"),
    ],
)
@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_mistakes(ingest, tmp_path, out, words, said, suffix):
    assert said in ingest(write(tmp_path / f"a.{suffix}", RECORDS), *words, status=2).err
    assert not out.exists()


def test_pages_have_no_columns(ingest, tmp_path):
    (tmp_path / "a.txt").write_text("bank")
    assert "no table and no folder site=VALUE" in ingest(tmp_path / "a.txt", "--keep-columns", "site", status=2).err


def test_an_empty_file_does_not_vouch_for_a_column(ingest, tmp_path):
    write(tmp_path / "crawl/part-1.jsonl", RECORDS)
    (tmp_path / "crawl/part-0.json.gz").write_bytes(gzip.compress(b""))
    assert "has no column 'veiws'" in ingest(tmp_path / "crawl", "--keep-columns", "veiws", status=2).err


def test_the_odd_types_of_pandas_duckdb_and_spark_keep_their_meaning(ingest, spark, tmp_path, out):
    key, crawl = "0b5e9d3c-7f1a-4c2e-9a55-3d6f8e1b2a70", tmp_path / "crawl"
    latest = "select 'spark' id, 'bank' text, timestamp '9999-12-31 00:00:00Z' day, array(current_timestamp()) seen"
    spark.sql(latest).write.parquet(str(crawl))
    duckdb.sql(
        f"copy (select 'duck' id, 'loan' as text, 'infinity'::date as day, '{key}'::uuid as key) to '{crawl}/d.parquet'"
    )
    midnight = pandas.to_datetime(["2024-03-05"]).tz_localize("Asia/Shanghai")
    frame = pandas.DataFrame({"id": "pandas", "text": "rate", "day": midnight, "month": pandas.Period("2024-03")})
    frame.to_parquet(crawl / "p.parquet")
    ingest(crawl, "--keep-columns", "key,month,seen", "--date-column", "day")
    assert column(out / "documents", "date") == {
        "spark": datetime(9999, 12, 31),
        "duck": None,
        "pandas": datetime(2024, 3, 4, 16),
    }
    assert (column(out / "documents", "key")["duck"], column(out / "documents", "month")["pandas"]) == (key, "2024-03")
    assert spark.read.parquet(str(out / "documents")).where("size(seen) = 1").count() == 1
