"""Running again with the same output."""

import os

import pytest
from corpora import column, documents, record_of, rows, write_lines

from cltc_spark.commands import runner
from cltc_spark.ingest import manifests
from cltc_spark.storage.local import LocalFileSystem


@pytest.fixture
def crawl(tmp_path):
    for number in range(4):
        write_lines(tmp_path / f"crawl/{number}.jsonl", documents("zh", 3, number), without=["label"])
    return tmp_path / "crawl"


def files(output):
    return record_of(output)["files_read"], record_of(output)["files_reused"]


def by_id(table):
    return sorted(rows(table), key=lambda row: row["id"])


def test_only_new_and_changed_files_are_read_and_the_result_is_that_of_a_fresh_run(classify, tmp_path, crawl, out):
    classify(input=crawl)
    assert files(out) == (5, 0)
    (crawl / "0.jsonl").unlink()
    write_lines(crawl / "1.jsonl", documents("zh", 9, 7, ["sports"]), without=["label"])
    write_lines(crawl / "00.jsonl", [{"id": "zh-2-0", "text": "医生 医院 病人"}])  # comes first, so it takes that id
    said = classify(input=crawl).out
    assert files(out) == (2, 3)
    classify(input=crawl, output=tmp_path / "fresh")
    assert column(out / "predictions", "label") == column(tmp_path / "fresh/predictions", "label")
    assert column(out / "predictions", "confidence") == pytest.approx(
        column(tmp_path / "fresh/predictions", "confidence")
    )
    assert rows(out / "rejects") == rows(tmp_path / "fresh/rejects")
    assert [row["source"] for row in rows(out / "rejects")] == [f"{crawl}/2.jsonl"]
    assert not any(b"zh-0-0" in path.read_bytes() for path in (out / "blocks").iterdir())
    assert record_of(out)["changes"]["shares"]["sports"] == {"before": 0.3333, "now": 0.5556}
    assert "sports 33.3% -> 55.6%" in said and "reject rate 0.0% -> 3.6%" in said


def test_a_change_that_keeps_the_size_and_time_is_seen(cltc, tmp_path, out):
    page = tmp_path / "page.txt"
    for text in ("before", "after!"):
        page.write_text(text)
        os.utime(page, (1e9, 1e9))
        cltc("ingest", "--input", page, "--output", out)
    assert [row["text"] for row in rows(out / "documents")] == ["after!"]


def test_a_setting_redoes_just_what_it_affects(classify, tmp_path, crawl, out, monkeypatch):
    (crawl / "page.html").write_text("<p>The doctor and the nurse</p>")
    (tmp_path / "stop.txt").write_text("bank")
    (tmp_path / "terms.txt").write_text("量子退火机\tcomputer", encoding="utf-8")
    options = {"input": crawl}
    for change, read in [
        ({}, 6),
        ({"stop_words": tmp_path / "stop.txt", "lexicon": None}, 0),
        ({"extraction": "all"}, 1),
        ({"glossary": tmp_path / "terms.txt"}, 4),
        ({"stemmer": "porter"}, 6),
    ]:
        options |= change
        classify(**options)
        assert files(out) == (read, 6 - read), change
    monkeypatch.setattr(manifests, "__version__", "99")
    classify(**options)
    assert files(out) == (6, 0)


def test_a_half_mounted_input_changes_nothing_unless_it_is_meant(classify, crawl, out):
    classify(input=crawl)
    before = sorted(out.rglob("*"))
    for number in range(3):
        (crawl / f"{number}.jsonl").unlink()
    assert "has 1 files, and had 4" in classify(input=crawl, status=3).err
    assert sorted(out.rglob("*")) == before
    classify(input=crawl, allow_shrink=[])
    assert (record_of(out)["documents"], files(out)) == (9, (0, 2))


def test_old_runs_and_blocks_are_pruned_but_a_filled_in_glossary_is_not(classify, chinese, out):
    published = []
    for seed in range(4):
        write_lines(chinese, documents("zh", seed=seed))
        classify(keep_runs=2)
        published.append(record_of(out)["run"])
        if seed == 0:
            (out / "glossary.csv").write_text("城市,city", encoding="utf-8")
    assert {path.name for path in (out / "runs").iterdir()} == {published[0], *published[2:]}
    assert len(list((out / "blocks").iterdir())) == 4


def test_a_failed_run_keeps_the_last_results_and_its_own_segmentation(classify, crawl, out, monkeypatch):
    classify(input=crawl)
    before = by_id(out / "predictions")
    write_lines(crawl / "new.jsonl", documents("zh", seed=9))

    def full_disk(*_):
        raise OSError(28, "", "report.html")

    with monkeypatch.context() as patch:
        patch.setattr(runner, "write_report", full_disk)
        assert "No space left on device" in classify(input=crawl, status=1).err
    assert by_id(out / "predictions") == before and len(list((out / "runs").iterdir())) == 1
    classify(input=crawl)
    assert (record_of(out)["documents"], files(out)) == (66, (0, 6))


def test_a_lost_block_is_read_again(classify, out):
    classify()
    next((out / "blocks").glob("*.arrow")).write_bytes(b"cut")
    classify()
    assert (record_of(out)["documents"], files(out)) == (30, (1, 1))


def test_without_links_the_tables_are_copies(classify, cltc, tmp_path, chinese, out, monkeypatch):
    monkeypatch.setattr(LocalFileSystem, "link", lambda *_: False)
    classify(partitions=3)
    write_lines(chinese, documents("zh", 2, seed=1))
    classify(partitions=1)
    run = out / (out / "current").read_text()
    assert not (out / "predictions").is_symlink() and len(rows(run / "predictions")) == 6
    assert rows(out / "predictions") == rows(run / "predictions")
    (out / "model/words.parquet").unlink()  # as if the copying had been cut short
    cltc("predict", "--model", out / "model", "--input", chinese, "--output", tmp_path / "later")
    assert record_of(tmp_path / "later")["documents"] == 6
    (out / "glossary.csv").write_text("城市,city", encoding="utf-8")
    assert "holds glossary.csv" in classify(status=2).err
