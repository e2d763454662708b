import gzip
import json
import os
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from corpora import capture, column, documents, record_of, rows, write_lines

from cltc_spark.readers import formats

PAGE = "<title>新聞</title><nav><a href='/'>首頁</a></nav><p>銀行調整了貸款利率，投資者表示歡迎。</p>"


def test_a_folder_of_mixed_formats(cltc, tmp_path, out):
    crawl = tmp_path / "我的 crawl"
    write_lines(crawl / "a.jsonl", [{"id": "007", "text": "Banks are lending.", "label": "x"}, {"text": "股票上涨"}])
    pq.write_table(pa.table({"ID": [7], "Text": ["Das ist ein Satz."], "lang": ["DE-de"]}), crawl / "b.parquet")
    (crawl / "c.html").write_bytes(PAGE.encode("big5"))
    (crawl / os.fsdecode("新闻.txt".encode("gbk"))).write_text("Doctors agree.")
    for name in (".DS_Store", "_SUCCESS", "logo.png"):
        (crawl / name).write_bytes(b"\0")
    (crawl / "loop").symlink_to(crawl)
    cltc("ingest", "--input", crawl, crawl / "*.jsonl", "--output", out)
    assert [(row["id"], row["lang"], row["words"]) for row in rows(out / "documents")] == [
        ("007", "en", ["bank", "lend"]),
        (f"{crawl}/a.jsonl#2", "zh", ["股票", "上涨"]),
        ("7", "de", ["satz"]),
        (f"{crawl}/c.html", "zh", ["新闻", "银行", "调整", "贷款", "利率", "投资者", "表示", "欢迎"]),
        (f"{crawl}/\\xd0\\xc2\\xce\\xc5.txt", "en", ["doctor", "agre"]),
    ]
    assert column(out / "documents", "text")[f"{crawl}/c.html"] == "銀行調整了貸款利率，投資者表示歡迎。"
    assert record_of(out)["skipped_by_reason"] == {"hidden or system file": 2, "image": 1}


def test_ingested_documents_serve_as_input(cltc, classify, tmp_path, english, chinese, out):
    for path in (english, chinese):
        cltc("ingest", "--input", path, "--output", tmp_path / path.stem)
    classify(labelled=tmp_path / "english", input=tmp_path / "chinese/documents")
    assert column(out / "predictions", "label") == {record["id"]: record["label"] for record in documents("zh")}


@pytest.mark.parametrize("name", ["big.jsonl", "big.jsonl.gz"])
def test_one_large_file_is_shared_out_and_keeps_its_line_numbers(cltc, tmp_path, out, monkeypatch, name):
    monkeypatch.setattr(formats, "SPLIT_BYTES", 2000)
    data = "".join(json.dumps({"text": f"line {number}"}) + "\n" for number in range(1, 801)).encode()
    path = tmp_path / name
    path.write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    cltc("ingest", "--input", path, "--output", out)
    assert len(list((out / "blocks").glob("*.json"))) > 1
    assert column(out / "documents", "text") == {f"{path}#{number}": f"line {number}" for number in range(1, 801)}


def test_the_newest_capture_wins_across_files(cltc, tmp_path, out):
    (tmp_path / "a.warc").write_bytes(capture("http://a.example/", "newer", 2) + capture("http://b.example/", "old", 1))
    (tmp_path / "b.warc").write_bytes(capture("http://a.example/", "older", 1) + capture("http://b.example/", "new", 2))
    cltc("ingest", "--input", tmp_path / "*.warc", "--output", out)
    assert column(out / "documents", "text") == {"http://a.example/": "newer", "http://b.example/": "new"}
    assert (record_of(out)["rejected"], record_of(out)["skipped_by_reason"]) == (0, {"superseded capture": 2})


def test_damaged_archives_are_named_until_they_are_too_many(cltc, tmp_path, out):
    crawl = tmp_path / "crawl"
    write_lines(crawl / "good.jsonl", [{"id": "good", "text": "fine"}])
    (crawl / "cut.warc").write_bytes(capture("http://a.example/", "whole") + capture("http://b.example/", "cut")[:-20])
    cltc("ingest", "--input", crawl, "--output", out)
    assert set(column(out / "documents", "text").values()) == {"fine", "whole"}
    assert [row["source"] for row in rows(out / "rejects")] == [f"{crawl}/cut.warc"]
    first = record_of(out)["run"]
    (crawl / "empty.warc.gz").write_bytes(b"")
    assert "2 of 3 files" in cltc("ingest", "--input", crawl, "--output", out, status=3).err
    assert record_of(out)["run"] == first
    cltc("ingest", "--input", crawl, "--output", out, "--max-damaged", 1)
    assert (record_of(out)["files_damaged"], record_of(out)["files_read"]) == (2, 0)


@pytest.mark.parametrize("seed", range(3))
def test_results_rejects_and_skips_add_up_to_the_input(cltc, tmp_path, out, seed):
    rng, crawl = random.Random(seed), tmp_path / "crawl"

    def some():
        return [(str(rng.randrange(60)), rng.choice(["bank", "股票", "123", " "])) for _ in range(20)]

    write_lines(crawl / "a.jsonl", [{"id": key, "text": text} for key, text in some()])
    (crawl / "b.json").write_text(json.dumps([{"id": key, "text": text} for key, text in some()]))
    (crawl / "c.csv").write_text("id,text\n" + "".join(f"{key},{text}\n" for key, text in some()))
    pq.write_table(pa.Table.from_pylist([{"id": key, "text": text} for key, text in some()]), crawl / "d.parquet")
    captures = [
        capture(f"http://{key}.example/", text, rng.randint(1, 9), rng.choice([200, 404])) for key, text in some()
    ]
    (crawl / "e.warc.gz").write_bytes(b"".join(map(gzip.compress, captures)))
    for number, (_, text) in enumerate(some()):
        (crawl / f"{number}.{rng.choice(['txt', 'html', 'png', 'pdf'])}").write_text(text)
    cltc("ingest", "--input", crawl, "--output", out, "--partitions", 1 + 4 * seed)
    record, ids = record_of(out), [row["id"] for row in rows(out / "documents")]
    assert (record["documents"], record["rejected"]) == (len(set(ids)), len(rows(out / "rejects")))
    assert len(ids) + record["rejected"] + record["skipped"] == 120


def test_a_mirrored_site_under_a_glob(cltc, tmp_path, out):
    site = tmp_path / "[2026] site"
    texts = {"a/1.txt": "See /?a=1&copy=2 &amp; &#" + "9" * 5000, "b/2.txt": "Second", "_temporary/0/3.txt": "Third"}
    for name, text in (texts | {"a/manifest.json": '{"name": "app"}'}).items():
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_text(text)
    assert "sub-folder: a, b" in cltc("ingest", "--input", site / "**/*.*", "--output", out).out
    assert [row["text"][:21] for row in rows(out / "documents")] == ["See /?a=1&copy=2 & &#", "Second"]
    assert [row["reason"] for row in rows(out / "rejects")] == ["table without the needed columns"]


def test_a_row_with_only_a_title_is_a_document(cltc, tmp_path, out):
    cltc("ingest", "--input", write_lines(tmp_path / "a.jsonl", [{"title": "股票上涨", "text": ""}]), "--output", out)
    assert [row["words"] for row in rows(out / "documents")] == [["股票", "上涨"]]


def test_tables_without_a_suffix_must_have_the_columns_unless_they_lie_among_pages(cltc, tmp_path, out):
    for number in range(3):
        write_lines(tmp_path / f"hive/00000{number}_0", [{"body": "bank"}, {"body": "loan"}])
    assert (
        "has no 'text' column (columns found: body)"
        in cltc("ingest", "--input", tmp_path / "hive", "--output", out, status=2).err
    )
    cltc("ingest", "--input", tmp_path / "hive", "--output", out, "--text-column", "body")
    assert record_of(out)["documents"] == 6
    for number in range(2):
        (tmp_path / f"hive/00000{number}_0").write_text("A page about banks")
    cltc("ingest", "--input", tmp_path / "hive", "--output", out)
    assert (record_of(out)["documents"], record_of(out)["rejected_by_reason"]) == (
        2,
        {"table without the needed columns": 1},
    )


def test_the_rows_of_a_second_encoding_are_rejects(cltc, tmp_path, out):
    lines = [f"{row['id']},{row['text']}\n" for row in documents("zh")]
    (tmp_path / "a.csv").write_bytes("".join(["id,text\n", *lines[:26]]).encode() + "".join(lines[26:]).encode("gbk"))
    cltc("ingest", "--input", tmp_path / "a.csv", "--output", out)
    texts = {row["id"]: row["text"] for row in documents("zh")}
    assert column(out / "documents", "text").items() <= texts.items()
    assert {row["reason"] for row in rows(out / "rejects")} == {"garbled text: wrong or mixed encoding"}
    assert record_of(out)["documents"] + record_of(out)["rejected"] == 30
