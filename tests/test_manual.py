"""The manual's examples run, its links lead somewhere, and it names every option."""

import csv
import gzip
import re
import shlex
import shutil
import subprocess
from dataclasses import fields
from pathlib import Path

import pytest
from corpora import SAMPLE, capture, column, documents, record_of, write_lines, write_table

from cltc_spark.cli import parse
from cltc_spark.settings import JOBS, flag

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
WALKED = ["README.md", "your-data.md", "commands.md", "outputs.md", "python.md"]


def examples(page):
    text = PAGES[page].read_text(encoding="utf-8")
    return re.findall(r"(<!-- not run -->\n)?```(\w+)\n(.*?)```", text, re.DOTALL)


def commands(code):
    return [shlex.split(line, comments=True) for line in code.replace("\\\n", " ").splitlines() if line.strip()]


def fill_in_glossary():
    """As a user would."""
    path = Path("my-glossary.csv")
    if path.exists():
        header, *lines = csv.reader(path.read_text(encoding="utf-8-sig").splitlines())
        next(line for line in lines if line[2] == "zh" and not line[0].isascii())[1] = "match"
        path.write_text("\n".join(map(",".join, [header, *lines])), encoding="utf-8-sig")


def fill_in_review(gold):
    path = Path("reviewed.csv")
    if path.exists():
        header, *lines = csv.reader(path.read_text(encoding="utf-8-sig").splitlines())
        write_table(path, [header, *([key, gold[key], *rest] for key, _, *rest in lines[:8]), *lines[8:]])


@pytest.fixture
def working_folder(spark, tmp_path, monkeypatch):
    """For the JVM too, which a user would have started here."""
    monkeypatch.chdir(tmp_path)
    hadoop = spark._jvm.org.apache.hadoop.fs
    files = hadoop.FileSystem.get(spark._jsc.hadoopConfiguration())
    before = files.getWorkingDirectory()
    files.setWorkingDirectory(hadoop.Path(str(tmp_path)))
    yield
    files.setWorkingDirectory(before)


@pytest.fixture
def users_files(working_folder):
    shutil.copytree(SAMPLE / "english", "english")
    gold = list(csv.reader((SAMPLE / "chinese-gold.csv").read_text().splitlines()))[1:]
    pages = {f"http://example.org/{name}": (SAMPLE / "chinese" / Path(name).name).read_text() for name, _ in gold}
    Path("crawl.warc.gz").write_bytes(b"".join(gzip.compress(capture(*page)) for page in pages.items()))
    Path("checked.csv").write_text("id,label\n" + "".join(f"http://example.org/{a},{b}\n" for a, b in gold))
    write_lines(Path("new.jsonl"), documents("zh"))
    return {f"http://example.org/{name}": label for name, label in gold}


@pytest.mark.parametrize("page", WALKED)
def test_the_examples_run(page, users_files, cltc, spark):
    names = {"spark": spark}
    if page == "outputs.md":
        cltc("classify", "--labelled", "english", "--input", "crawl.warc.gz", "--output", "labels")
    for not_run, language, code in examples(page):
        if language == "toml":
            Path("nightly.toml").write_text(code)
        elif language == "csv":
            Path("classes.csv").write_text(code, encoding="utf-8")
        elif language == "python" and not not_run:
            exec(code, names)
        elif language == "sh":
            for words in commands(code):
                if words[0] == "cltc":
                    cltc(*words[1:])
                elif words[0] == "cp":
                    subprocess.run(words, check=True)
                    fill_in_glossary()
                    fill_in_review(users_files)
    found = column("labels/predictions", "label")
    assert sum(found[key] == label for key, label in users_files.items()) >= 34
    if page == "your-data.md":
        record = record_of(Path("labels"))
        before = record_of(Path("labels/runs", record["earlier_runs"][0]))
        assert record["lexicon"]["coverage"]["zh"] > before["lexicon"]["coverage"]["zh"]
        assert record["reviewed"]["documents"] == 8


@pytest.mark.parametrize("page", sorted(PAGES.keys() - WALKED))
def test_examples_that_need_a_cluster_or_a_corpus_are_well_formed(page):
    for _, language, code in examples(page):
        if language == "python":
            compile(code, page, "exec")
        for words in commands(code) if language == "sh" else ():
            if words[:1] == ["cltc"] and words[1] != "run":
                assert parse(words[1:])[0] == words[1]
            assert all((ROOT / word).exists() for word in words if re.match(r"(scripts|jobs|conf)/", word))


def test_the_demo_runs(cltc, tmp_path):
    assert "model-written" in cltc("demo", "--output", tmp_path).out
    assert [record_of(tmp_path / job)["documents"] for job in ("classify", "cluster")] == [40, 80]


def test_every_option_is_in_the_manual():
    manual = "".join(path.read_text(encoding="utf-8") for path in PAGES.values())
    options = {flag(setting.name) for job in JOBS.values() for setting in fields(job)}
    assert {option for option in options if option not in manual} == set()


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page].read_text(encoding="utf-8")):
        target = PAGES[page].parent / file if file else PAGES[page]
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
