import csv
import shlex

import openpyxl
from corpora import SAMPLE, column, record_of

from cltc_spark.cli import parse
from cltc_spark.commands.demo import _Folder


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_demo_goes_from_class_names_to_a_better_run_and_a_workbook(cltc, tmp_path):
    demo = tmp_path / "a demo"
    demo.mkdir()
    (demo / "labels.xlsx").write_text("mine")
    said = cltc("demo", "--output", demo).out
    assert "model-written" in said
    commands = [shlex.split(line)[2:] for line in said.splitlines() if line.startswith("   $ ")]
    assert [parse(words)[0] for words in commands] == ["classify", "evaluate", "classify", "export", "cluster"]
    assert [record_of(demo / job)["documents"] for job in ("classify", "cluster")] == [190, 80]

    corrected = {row["id"] for row in table(demo / "reviewed.csv") if row["correct_label"]}
    checked = {row["id"]: row["label"] for row in table(demo / "checked.csv")}
    assert (len(corrected), len(checked), corrected & checked.keys()) == (20, 170, set())
    assert all(checked.get(row["id"], row["label"]) == row["label"] for row in table(SAMPLE / "briefs-gold.csv"))
    first = demo / "classify/runs" / record_of(demo / "classify")["earlier_runs"][0]
    before, after = (
        sum(labels[key] == label for key, label in checked.items()) / len(checked)
        for labels in (column(run / "predictions", "label") for run in (first, demo / "classify"))
    )
    assert after >= before + 0.05
    assert f"{before:.0%} -> {after:.0%}" in said
    assert openpyxl.load_workbook(demo / "labels.xlsx")["Documents"].max_row == 191
    assert [path.read_text() for path in demo.glob("replaced-*/labels.xlsx")] == ["mine"]


def test_another_demo_puts_aside_only_the_files_that_were_changed(tmp_path):
    for name in ("same.csv", "changed.csv"):
        _Folder(str(tmp_path)).write(name, b"ours")
    (tmp_path / "changed.csv").write_text("mine")
    for name in ("same.csv", "changed.csv"):
        _Folder(str(tmp_path)).write(name, b"ours")
    assert [path.read_text() for path in tmp_path.glob("*.csv")] == ["ours", "ours"]
    assert [(path.name, path.read_text()) for path in tmp_path.glob("replaced-*/*")] == [("changed.csv", "mine")]
