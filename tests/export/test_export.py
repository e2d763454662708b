import csv
import json
import random
import shutil
import subprocess
import sys
import zipfile
from collections import Counter
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path
from zoneinfo import ZoneInfo

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from corpora import TOPICS, documents, record_of, rows, write_lines

import cltc_spark
from cltc_spark.classify.teaching.reviewed_file import read_reviewed
from cltc_spark.errors import UserError
from cltc_spark.export import ordering, workbook
from cltc_spark.export.target import Target
from cltc_spark.ingest.small_tables import SmallTable
from cltc_spark.storage import Storage

IDS = ["007", "1234567890123456789", "=1+1", "1e5", "http://example.org/a", 'a,"b"\\', "<r><t>x</t></r>", "a\x01b"]
SHANGHAI = ZoneInfo("Asia/Shanghai")
# A kept column's first value, what the workbook shows, and what the CSV file has.
CELLS = {
    "formula": ("=HYPERLINK(1)", "=HYPERLINK(1)", "'=HYPERLINK(1)"),
    "spaced formula": ("\t\u3000@SUM(1)", " \u3000@SUM(1)", "'@SUM(1)"),
    "=header": ("007", "007", "007"),
    "link": ("see https://me:p@ss@example.org/a@b", *["see https://example.org/a@b"] * 2),
    "token": ("HTTP://token@a.org db://me:pw@b", *["HTTP://a.org db://b"] * 2),
    "no password": (
        "abfss://data@account/a http://a.cn，me@b.cn",
        *["abfss://data@account/a http://a.cn，me@b.cn"] * 2,
    ),
    "control": ("a\x00b\u202ec\uffffd\r\ne", *["a b c d\ne"] * 2),
    "escape": ("_x000D_x0041_ x005F_", *["_x000D_x0041_ x005F_"] * 2),
    "long": ("😀" * 20_000, *["😀" * 16_382 + "…"] * 2),
    "integer": (-123456789012345, -123456789012345, "-123456789012345"),
    "long integer": (2**63 - 1, *["9223372036854775807"] * 2),
    "single": (pa.scalar(0.1, pa.float32()), 0.1, "0.1"),
    "nan": (float("nan"), None, ""),
    "infinite": (float("inf"), "inf", "inf"),
    "price": (Decimal("1.50"), 1.5, "1.50"),
    "exact": (Decimal("0.12345678901234567890"), *["0.12345678901234567890"] * 2),
    "flag": (False, False, "false"),
    "day": (date(2024, 3, 5), datetime(2024, 3, 5), "2024-03-05"),
    "old": (date(1899, 12, 31), *["1899-12-31"] * 2),
    "zoned": (datetime(2024, 3, 5, 14, 30, tzinfo=SHANGHAI), datetime(2024, 3, 5, 6, 30), "2024-03-05 06:30:00"),
    "old time": (datetime(1850, 1, 2, 3, 4, tzinfo=UTC), *["1850-01-02 03:04:00"] * 2),
    "nested": ({"tags": ["球", "b"], "on": date(2024, 1, 2)}, *['{"tags": ["球", "b"], "on": "2024-01-02"}'] * 2),
    "bytes": (b"\xff\x00", "ff00", "ff00"),
}


@pytest.fixture(scope="module")
def home(spark, tmp_path_factory):
    """Holds a run of each job, and their inputs."""
    home = tmp_path_factory.mktemp("runs")
    pairs = zip(*(" ".join(TOPICS[language].values()).split() for language in ("en", "zh")), strict=True)
    (home / "lexicon.txt").write_text("".join(f"{a}\t{b}\n" for a, b in pairs), encoding="utf-8")
    records = [*documents("zh"), *documents("en", each=2, seed=1), {"id": "empty", "text": "", "label": "health"}]
    columns = {name: [record[name] for record in records] for name in ("id", "text", "label")}
    columns["id"][: len(IDS)] = IDS
    columns |= {"Correct Label": columns["label"], "published": ["2024-03-05"] * len(records)}
    columns |= {name: pa.array([cells[0]] + [None] * (len(records) - 1)) for name, cells in CELLS.items()}
    (home / "crawl").mkdir()
    pq.write_table(pa.table(columns), home / "crawl/a.parquet")
    shared = {"input": home / "crawl", "quiet": True}
    trained = shared | {"lexicon": home / "lexicon.txt"}
    cltc_spark.run(
        "classify",
        labelled=write_lines(home / "english.jsonl", documents("en")),
        output=home / "labels",
        keep_columns=["label", "Correct Label", *CELLS],
        date_column="published",
        gold=home / "crawl/a.parquet",
        partitions=2,
        **trained,
    )
    cltc_spark.run("cluster", output=home / "topics", clusters=3, **trained)
    cltc_spark.run("ingest", output=home / "clean", keep_columns="day", **shared)
    shutil.copytree(home / "labels/model", home / "model")
    cltc_spark.run("predict", model=home / "model", output=home / "new", **shared)
    return home


def export(output, to, **options):
    return cltc_spark.run("export", output=output, to=to, quiet=True, **options)


def read(path, sheet="Documents"):
    if path.suffix == ".csv":
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))
    header, *lines = openpyxl.load_workbook(path)[sheet].values
    return [dict(zip(header, line, strict=True)) for line in lines]


def summary_of(path):
    return {line[0]: line[1:] for line in reversed(list(openpyxl.load_workbook(path)["Summary"].values))}


def corrections(path):
    found = read_reviewed(SmallTable.named(Storage(), "--reviewed", str(path)), {})
    return {correction.id: correction.label for correction in found.corrections}


def rewritten(home, copy, change):
    """A copy of the classification, whose table is the files that `change` makes of it."""
    shutil.copytree(home / "labels", copy, symlinks=True)
    table = pq.read_table(copy / "predictions")
    for path in (copy / "predictions").iterdir():
        path.unlink()
    for number, part in enumerate(change(table)):
        pq.write_table(part, copy / f"predictions/part-{number}.parquet")
    return copy


@pytest.fixture(scope="module")
def exported(home):
    for name in ("labels.xlsx", "labels.csv"):
        export(home / "labels", home / name)
    return home / "labels.xlsx", home / "labels.csv"


def test_the_rows_are_the_predictions_by_label_and_confidence(home, exported):
    expected = sorted(rows(home / "labels/predictions"), key=lambda row: (row["label"], -row["confidence"], row["id"]))
    found = read(exported[0])
    assert [row["id"] for row in found] == [row["id"].replace("\x01", "_x0001_") for row in expected]
    translations = dict(line.split()[::-1] for line in (home / "lexicon.txt").read_text().splitlines())
    for row, stored in zip(found, expected, strict=True):
        assert (row["label"], row["correct_label"], row["excerpt"]) == (stored["label"], None, stored["excerpt"])
        assert row["confidence"] == pytest.approx(stored["confidence"], abs=1e-4)
        assert row["runner_up"] == sorted(stored["probabilities"], key=lambda pair: -pair[1])[1][0]
        assert row["date"] == datetime(2024, 3, 5)
        words = [entry["word"] for entry in stored["evidence"]]
        if row["language"] == "English":
            assert (row["gloss"], row["deciding_words"]) == (None, " · ".join(words))
        else:
            assert row["gloss"].startswith(translations[stored["excerpt"].split("，")[0]])
            assert row["deciding_words"].startswith(f"{words[0]} ({translations[words[0]]}) · ")


@pytest.mark.parametrize("name", CELLS)
def test_a_cell_keeps_its_value(exported, name):
    in_workbook, in_csv = (next(row for row in read(path) if row["id"] == "007") for path in exported)
    _, shown, spelled = CELLS[name]
    assert (in_workbook[name], type(in_workbook[name])) == (shown, type(shown))
    assert in_csv["'=header" if name == "=header" else name] == spelled


def test_the_workbook_has_filters_and_no_formula_or_link(exported):
    book = openpyxl.load_workbook(exported[0])
    assert book.sheetnames == ["Documents", "Summary", "Rejects"]
    page = book["Documents"]
    assert (page.freeze_panes, page.auto_filter.ref) == ("A2", page.dimensions)
    assert [cell for page in book for line in page for cell in line if cell.data_type == "f" or cell.hyperlink] == []
    assert b"p@ss" not in b"".join(map((file := zipfile.ZipFile(exported[0])).read, file.namelist()))


def test_the_summary_counts_the_rows_and_explains_each_column(home, exported):
    found, summary = read(exported[0]), summary_of(exported[0])
    counts = Counter((row["label"], row["language"]) for row in found)
    chinese, english = counts["health", "Chinese"], counts["health", "English"]
    expected = chinese + english, (chinese + english) / 36, chinese, chinese / 30, english, english / 6
    assert summary["health"][:6] == pytest.approx(expected)
    assert summary["English"][:2] == pytest.approx((6, 1 / 6))
    record = record_of(home / "labels")
    assert f"{record['evaluation']['micro_f1']:.3f}" in summary["Measured"][0]
    assert f"{record['expected_accuracy']:.0%}" in summary["Verdict"][0]
    assert all(summary[name][0] for name in found[0])


def test_the_rejects_are_a_sheet_or_a_second_file(home, exported):
    for found in (read(exported[0], "Rejects"), read(home / "labels.rejects.csv")):
        assert [(row["id"], row["input_label"], "label" in row) for row in found] == [("empty", "health", False)]


def test_rejects_of_an_earlier_run_do_not_stay(home, tmp_path):
    copy = rewritten(home, tmp_path / "copy", lambda table: [table])
    export(copy, tmp_path / "a.csv")
    (copy / "run.json").write_text(json.dumps(record_of(copy) | {"rejected": 0}))
    for path in (copy / "rejects").iterdir():
        pq.write_table(pq.read_table(path)[:0], path)
    assert export(copy, tmp_path / "a.csv")["rejects_file"] is None
    assert read(tmp_path / "a.rejects.csv") == []


def test_the_file_does_not_depend_on_the_partitions(home, exported, tmp_path, monkeypatch):
    def shuffled(table):
        table = table.take(random.Random(0).sample(range(len(table)), len(table)))
        return [table[:0], table[:5], table[5:6], table[6:]]

    monkeypatch.setattr(ordering, "_BUCKET_ROWS", 7)
    export(rewritten(home, tmp_path / "copy", shuffled), tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_bytes() == exported[1].read_bytes()


@pytest.mark.parametrize("size", [1, 2, 9, 50, 1001])
def test_the_bucket_sort_agrees_with_python(size, monkeypatch):
    monkeypatch.setattr(ordering, "_BUCKET_ROWS", 4)
    rng = np.random.default_rng(size)
    table = pa.table({"group": rng.integers(3, size=size), "rank": rng.permutation(size)})
    batches = [table[start : start + 400] for start in range(0, size, 400)]
    ranks = ordering.ranks_of(batches, [("group", "ascending"), ("rank", "descending")])
    found = pa.concat_tables(ordering.in_order(batches, ranks, 0)).to_pylist()
    assert found == sorted(table.to_pylist(), key=lambda row: (row["group"], -row["rank"]))


def test_too_many_rows_to_sort_keep_their_order(home, tmp_path, monkeypatch):
    monkeypatch.setattr(ordering, "MOST_SORTED_ROWS", 5)
    assert "too many to sort" in export(home / "topics", tmp_path / "a.csv")["notes"][0]
    stored = [row["excerpt"] for row in rows(home / "topics/assignments")]
    assert [row["excerpt"] for row in read(tmp_path / "a.csv")] == stored


def test_filters_choose_the_rows(home, exported, tmp_path):
    confidences = sorted(row["confidence"] for row in rows(home / "labels/predictions"))
    low, high = confidences[3], confidences[-4]
    options = {"label": ["Health", "sports"], "lang": "ZH", "min_confidence": low, "max_confidence": high}
    result = export(home / "labels", tmp_path / "a.xlsx", **options)
    expected = {
        row["excerpt"]
        for row in rows(home / "labels/predictions")
        if row["label"] != "business" and row["lang"] == "zh" and low <= row["confidence"] <= high
    }
    assert {row["excerpt"] for row in read(tmp_path / "a.xlsx")} == expected
    assert result["documents"] == len(expected) == summary_of(tmp_path / "a.xlsx")["Chinese"][0] > 0


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_filters_that_match_nothing_give_a_header(home, tmp_path, name):
    assert export(home / "labels", tmp_path / name, max_confidence=0)["documents"] == 0
    assert read(tmp_path / name) == []


def test_more_rows_than_a_sheet_holds(home, tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MOST_ROWS", 30)
    with pytest.raises(UserError, match=r"36 documents .* 30 rows .*\.csv.*--label, --lang or --min-confidence"):
        export(home / "labels", tmp_path / "a.xlsx")
    assert list(tmp_path.iterdir()) == []
    export(home / "labels", tmp_path / "a.xlsx", lang="zh")
    export(home / "labels", tmp_path / "a.csv")
    assert [len(read(tmp_path / name)) for name in ("a.xlsx", "a.csv")] == [30, 36]


def test_a_clustering(home, tmp_path):
    export(home / "topics", tmp_path / "a.xlsx", label="1")
    name = record_of(home / "topics")["topic_names"]["1"]
    expected = [row["similarity"] for row in rows(home / "topics/assignments") if row["cluster"] == 1]
    found = read(tmp_path / "a.xlsx")
    assert {(row["cluster"], row["cluster_name"]) for row in found} == {(1, name)}
    assert [row["similarity"] for row in found] == pytest.approx(sorted(expected, reverse=True), abs=1e-4)
    assert summary_of(tmp_path / "a.xlsx")[f"1 · {name}"][0] == len(expected)


def test_an_ingest_has_whole_texts_and_glosses_with_a_model(home, tmp_path):
    assert "--model" in export(home / "clean", tmp_path / "a.xlsx")["notes"][0]
    found = read(tmp_path / "a.xlsx")
    assert {row["text"] for row in found} == {row["text"] for row in rows(home / "clean/documents")}
    assert "gloss" not in found[0] and "day" in found[0]
    export(home / "clean", tmp_path / "a.xlsx", model=home / "labels/model", label="sports", lang="zh")
    assert all(row["gloss"].split(" · ")[0] in TOPICS["en"]["sports"] for row in read(tmp_path / "a.xlsx"))


def test_a_prediction_is_glossed_while_its_model_is_there(home, exported, tmp_path):
    export(home / "new", tmp_path / "a.csv")
    assert [row["gloss"] for row in read(tmp_path / "a.csv")] == [row["gloss"] for row in read(exported[1])]
    shutil.rmtree(home / "model")
    assert "model was not found" in export(home / "new", tmp_path / "a.csv")["notes"][0]
    assert len(read(tmp_path / "a.csv")) == 36


def test_a_run_of_the_first_release_with_integer_ids(home, tmp_path):
    def as_released(table):
        table = table.select(table.column_names[: table.column_names.index("stray") + 1])
        table = table.set_column(0, "id", pa.array(range(10**18, 10**18 + len(table))))
        return [table.set_column(3, "title", pa.repeat("银行股票", len(table)))]

    copy = rewritten(home, tmp_path / "copy", as_released)
    shutil.rmtree(copy / "current/model")
    shutil.copytree(Path(__file__).parents[1] / "stored/version-1/classify", copy / "current/model")
    keys = ("format_version", "run", "job", "table", "documents", "rejected", "languages", "answers")
    (copy / "run.json").write_text(json.dumps({key: record_of(copy)[key] for key in keys} | {"notes": ["a\udcffb"]}))
    assert "no excerpt" in export(copy, tmp_path / "a.xlsx")["notes"][0]
    found = read(tmp_path / "a.xlsx")
    assert {row["id"] for row in found} == {str(10**18 + number) for number in range(36)}
    assert all("bank" in row["gloss"] for row in found if row["language"] == "Chinese")


def test_an_untouched_export_holds_no_correction(exported):
    assert [corrections(path) for path in exported] == [{}, {}]


def test_a_filled_in_export_serves_as_reviewed(home, exported, tmp_path):
    book = openpyxl.load_workbook(exported[0])
    page = book["Documents"]
    place = [cell.value for cell in page[1]].index("correct_label")
    for line in page.iter_rows(min_row=2):
        if line[0].value in [*IDS, "a_x0001_b"]:
            line[place].value = "travel"
    extra = book.create_sheet("Mine")
    for line in (["id", "label"], ["zh-0-20", "sports"]):
        extra.append(line)
    book.save(tmp_path / "filled.xlsx")
    assert corrections(tmp_path / "filled.xlsx") == dict.fromkeys(IDS, "travel")

    lines = [row | {"correct_label": "food" * (row["id"] in ("'=1+1", IDS[5]))} for row in read(exported[1])]
    with (tmp_path / "filled.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([lines[0], *(line.values() for line in lines)])
    options = {"labelled": home / "english.jsonl", "input": home / "crawl", "lexicon": home / "lexicon.txt"}
    reviewed = [tmp_path / "filled.xlsx", tmp_path / "filled.csv"]
    cltc_spark.run("classify", output=tmp_path / "out", reviewed=reviewed, quiet=True, **options)
    found = {row["id"]: row["label"] for row in rows(tmp_path / "out/predictions") if row["reviewed"]}
    assert found == dict.fromkeys(IDS, "travel") | dict.fromkeys(["=1+1", IDS[5]], "food")
    with pytest.raises(UserError, match="which the run's job reads"):
        export(tmp_path / "out", tmp_path / "filled.xlsx", overwrite=True)

    page.delete_cols(place, 2)  # runner_up and correct_label
    book.save(tmp_path / "cut.xlsx")
    with pytest.raises(UserError, match="lost its `correct_label`"):
        corrections(tmp_path / "cut.xlsx")


@pytest.mark.parametrize("name", ["a.csv", "a.XLSX"])
def test_only_an_unchanged_export_is_replaced(home, tmp_path, name):
    path = tmp_path / name
    path.write_text("mine")
    with pytest.raises(UserError, match="did not write it"):
        export(home / "topics", path)
    export(home / "topics", path, overwrite=True)
    assert export(home / "topics", path, lang="en")["documents"] == 6
    path.write_bytes(changed := path.read_bytes() + b"a correction")
    with pytest.raises(UserError, match="may hold corrections"):
        export(home / "topics", path)
    assert path.read_bytes() == changed


def test_a_file_that_is_saved_during_the_export_stays(tmp_path):
    target = Target(Storage(), str(tmp_path / "a.csv"), overwrite=False)
    target.write(lambda file: file.write(b"first"))
    with pytest.raises(UserError, match="may hold corrections"):
        target.write(lambda file: (tmp_path / "a.csv").write_text("mine"))
    assert [path.read_text() for path in tmp_path.iterdir() if "cltc-export" not in path.name] == ["mine"]


def test_the_topics_file_that_the_job_reads_stays(home, tmp_path):
    names = Path(shutil.copy(home / "topics/topics.csv", tmp_path / "names.csv"))
    before = names.read_bytes()
    options = {"input": home / "crawl", "lexicon": home / "lexicon.txt", "clusters": 3}
    cltc_spark.run("cluster", output=tmp_path / "out", topics=names, quiet=True, **options)
    with pytest.raises(UserError, match="which the run's job reads"):
        export(tmp_path / "out", names, overwrite=True)
    assert names.read_bytes() == before


MISTAKES = {
    "end it in .xlsx or .csv": {"to": "a.xls"},
    "lies among the results": {"to": "labels/review.csv"},
    "among the results": {"to": "labels/current/a.csv"},
    "among the results in": {"to": "topics/assignments/a.csv"},
    "which the run's job reads": {"to": "crawl/a.csv"},
    "is a file": {"to": "lexicon.txt/a.csv"},
    "holds no finished run": {"output": "crawl"},
    "--label sprots is not in the run: it has business, health, sports": {"label": "sprots"},
    "--lang chinese is not in the run": {"lang": "chinese"},
    "only a classification has a confidence": {"output": "topics", "min_confidence": 0.5},
    "swap them": {"min_confidence": 0.9, "max_confidence": 0.5},
    "is not a model": {"model": "crawl"},
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_is_named_and_nothing_is_written(home, message):
    options = {"output": "labels", "to": "mistake.csv", "overwrite": True} | MISTAKES[message]
    before = {path: path.lstat().st_mtime_ns for path in home.rglob("*")}
    with pytest.raises(UserError, match=message):
        export(**options | {name: home / options[name] for name in ("output", "to", "model") if name in options})
    assert {path: path.lstat().st_mtime_ns for path in home.rglob("*")} == before


def test_a_table_that_is_not_whole_is_refused(home, tmp_path):
    with pytest.raises(UserError, match="has 5 of its 36 rows"):
        export(rewritten(home, tmp_path / "copy", lambda table: [table[:5]]), tmp_path / "a.csv")


def test_a_settings_file_exports_without_java(home, tmp_path):
    (tmp_path / "job.toml").write_text(f'job = "export"\noutput = "{home}/labels"\nto = "{tmp_path}/new/a.csv"')
    words = [sys.executable, "-m", "cltc_spark", "run", tmp_path / "job.toml"]
    root = Path(cltc_spark.__file__).parents[1]
    done = subprocess.run(words, capture_output=True, text=True, env={"PATH": ""}, cwd=root, check=True)
    assert "36 of 36" in done.stdout and "a.rejects.csv" in done.stdout
    assert len(read(tmp_path / "new/a.csv")) == 36


def test_a_run_of_a_frame_keeps_its_integer_ids_whole(home, tmp_path):
    frame = pd.DataFrame(documents("zh", each=1)).assign(id=[2**62 + 1, 7, -1], price=[1.5, None, 2])
    options = {"model": home / "labels/model", "keep_columns": "price", "quiet": True}
    cltc_spark.run("predict", input=frame, output=tmp_path / "out", **options)
    export(tmp_path / "out", tmp_path / "a.xlsx")
    assert {row["id"]: row["price"] for row in read(tmp_path / "a.xlsx")} == {str(2**62 + 1): 1.5, "7": None, "-1": 2}


def test_an_export_reads_and_writes_through_hadoop(spark, home, exported, tmp_path):
    """viewfs shows local folders, so it needs no server."""
    spark.sparkContext._jsc.hadoopConfiguration().set("fs.viewfs.mounttable.export.link./files", tmp_path.as_uri())
    shutil.copytree(home / "labels", tmp_path / "labels", ignore=shutil.ignore_patterns("current"))
    (tmp_path / "labels/current").write_text(f"runs/{record_of(home / 'labels')['run']}")
    for _ in range(2):
        export("viewfs://export/files/labels", "viewfs://export/files/a.csv")
    assert (tmp_path / "a.csv").read_bytes() == exported[1].read_bytes()


@pytest.mark.parametrize("name", ["results.xlsx", "Results.CSV", "results.xls/"])
def test_a_spreadsheet_is_no_output_folder(cltc, chinese, tmp_path, name):
    for words in (["ingest", "--input", chinese], ["cluster", "--input", chinese], ["demo"]):
        assert "cltc export --output" in cltc(*words, "--output", f"{tmp_path}/{name}", status=2).err
    assert list(tmp_path.iterdir()) == [chinese]


def test_an_output_folder_that_has_such_a_name_keeps_working(cltc, home, tmp_path):
    output = shutil.copytree(home / "clean", tmp_path / "clean.csv", symlinks=True)
    cltc("ingest", "--input", home / "crawl", "--output", output)
    assert export(output, tmp_path / "a.csv")["run"] != record_of(home / "clean")["run"]
