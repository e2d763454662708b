"""A mistake gives status 2 and one line, and nothing is written or deleted."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from corpora import documents, record_of, write_lines

from cltc_spark.cli import parse
from cltc_spark.errors import UserError

CONF = Path(__file__).parents[2] / "conf"


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def text_file(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


MISTAKES = {
    "does not exist": lambda here: {"input": here / "nowhere"},
    "*.jsonl does not exist": lambda here: {"input": here / "nowhere/*.jsonl"},
    "holds no files": lambda here: {"input": text_file(here / "empty/.DS_Store", "").parent},
    "no document in --input": lambda here: {"input": text_file(here / "empty.jsonl", "")},
    "has no 'text' column (columns found: body)": lambda here: {"input": text_file(here / "a.jsonl", '{"body": "x"}')},
    "has no column 'nope'": lambda here: {"text_column": "nope"},
    "has no 'label' column": lambda here: {"labelled": here / "chinese.jsonl"},
    "at least two classes": lambda here: {
        "labelled": write_lines(here / "a.jsonl", documents("en", topics=["sports"]))
    },
    "no entry of the lexicon": lambda here: {"lexicon": text_file(here / "a.txt", "恐龙\tdinosaur\n")},
    "add a --lexicon for ru": lambda here: {"input": text_file(here / "a.txt", "Врач работает в больнице много лет.")},
    "--glossary": lambda here: {"glossary": here / "nowhere.csv"},
    "overlaps": lambda here: {"input": here},
    "holds a password": lambda here: {"input": "s3a://key:secret@bucket/crawl"},
    "invalid choice": lambda here: {"method": "best"},
    "must be at least 1": lambda here: {"partitions": 0},
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_leaves_no_trace(classify, tmp_path, message):
    options = MISTAKES[message](tmp_path) | {"output": tmp_path / "new/out"}
    before = snapshot(tmp_path)
    said = classify(status=2, quiet=[], **options).err
    assert message in said and said.count("\n") == 1 and "secret" not in said
    assert snapshot(tmp_path) == before


def test_a_mistake_in_a_later_file_or_run_leaves_the_results_whole(classify, tmp_path, out):
    classify()
    before = snapshot(out)
    for number in range(5):
        write_lines(tmp_path / f"crawl/{number}.jsonl", documents("zh", seed=number))
    text_file(tmp_path / "crawl/9.csv", "a,b\n1,2\n")
    assert "9.csv has no 'text' column" in classify(input=tmp_path / "crawl", status=2).err
    assert snapshot(out) == before


def test_an_output_that_was_copied_badly_loses_nothing(classify, tmp_path, out):
    classify()
    shutil.copytree(out, tmp_path / "followed")
    assert "copied without its links" in classify(output=tmp_path / "followed", status=2).err
    first = record_of(out)["run"]
    for link in [path for path in out.iterdir() if path.is_symlink()]:
        link.unlink()
    next((out / "blocks").glob("*.json")).write_bytes(b"")
    classify()
    assert record_of(out)["earlier_runs"] == [first] and (out / "runs" / first / "predictions").exists()


def test_someone_elses_files_are_never_touched(classify, cltc, tmp_path, out, chinese):
    text_file(tmp_path / "theirs/predictions", "mine")
    assert "did not put there" in classify(output=tmp_path / "theirs", status=2).err
    assert "is a file" in classify(output=tmp_path / "theirs/predictions", status=2).err
    assert "cannot be made" in classify(output=tmp_path / "theirs/predictions/inside", status=2).err
    assert (tmp_path / "theirs/predictions").read_text() == "mine"
    classify()
    notes = text_file(out / "notes.txt", "mine")
    classify()
    assert notes.read_text() == "mine"
    assert "holds results of `classify`" in cltc("cluster", "--input", chinese, "--output", out, status=2).err
    assert "overlaps" in cltc("predict", "--model", out / "model", "--input", chinese, "--output", out, status=2).err
    (tmp_path / "alias").symlink_to(out)
    assert "overlaps" in classify(input=tmp_path / "alias/rejects", status=2).err


def test_what_is_no_model_or_a_newer_one_is_refused(classify, cltc, tmp_path, out, chinese):
    classify()
    predict = ["predict", "--input", chinese, "--output", tmp_path / "later", "--model"]
    assert "is not a model" in cltc(*predict, out, status=2).err
    for path in (out / "model/model.json", next((out / "blocks").glob("*.json"))):
        path.write_text(json.dumps(json.loads(path.read_text()) | {"format_version": 99}))
    assert "model has format version 99" in cltc(*predict, out / "model", status=2).err
    assert "format version 99" in classify(status=2).err


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('job = "ingest"\ninput = "a"\noutput = "b"\nsegmentor = "jieba"', "`segmentor`: did you mean `segmenter`"),
        ('job = "ingest"\ninput = "a"', "`output` is missing"),
        ('job = "cluster"\ninput = "a"\noutput = "b"\nclusters = "8"', "must be a whole number"),
        ('input = "a"', "`job` must be one of"),
        ("job = ingest", "line 1"),
    ],
)
def test_a_wrong_settings_file(tmp_path, settings, message):
    with pytest.raises(UserError, match=message):
        parse(["run", str(text_file(tmp_path / "job.toml", settings))])


def test_a_settings_file_equals_the_options(tmp_path):
    path = text_file(
        tmp_path / "job.toml", '\ufeffjob = "classify"\nlabelled = "a"\ninput = ["b", "c"]\noutput = "d"\nkeep-runs = 2'
    )
    options = "classify --labelled a --input b --input c --output d --keep-runs 2"
    assert parse(["run", str(path)]) == parse(options.split())


@pytest.mark.parametrize("example", sorted(CONF.glob("*.toml")), ids=lambda path: path.name)
def test_the_examples_are_valid_with_every_comment_switched_on(tmp_path, example):
    assert parse(["run", str(example)])[0] == example.stem
    lines = [
        line.removeprefix("# ") if re.match(r"# \w+ = ", line) else line for line in example.read_text().splitlines()
    ]
    assert parse(["run", str(text_file(tmp_path / "all.toml", "\n".join(lines)))])[0] == example.stem


@pytest.mark.parametrize("words", [["--help"], ["classify", "--help"], ["classify", "--inptu", "a"]])
def test_help_and_typing_errors_import_nothing_heavy(words):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "cltc_spark", *words], capture_output=True, text=True
    )
    assert done.returncode == (0 if "--help" in words else 2)
    assert "pyspark" not in done.stderr and "numpy" not in done.stderr


def test_a_missing_java_is_named_and_a_missing_path_needs_none(tmp_path, chinese):
    def said(path):
        words = [sys.executable, "-m", "cltc_spark", "ingest", "--input", path, "--output", tmp_path / "out"]
        return subprocess.run(words, capture_output=True, text=True, env={"PATH": ""}).stderr

    assert "Java is not installed" in said(chinese)
    assert "does not exist" in said(tmp_path / "nowhere")
    assert not (tmp_path / "out").exists()


def test_a_stopped_job_says_so_even_if_clearing_up_fails(cltc, monkeypatch):
    def stopped(options):
        try:
            raise KeyboardInterrupt(143)
        finally:
            raise RuntimeError("the JVM has gone")

    monkeypatch.setattr("cltc_spark.commands.demo.run", stopped)
    assert cltc("demo", status=143).err == ""
