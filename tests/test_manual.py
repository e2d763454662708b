"""The manual's examples run, its links lead somewhere, and it names exactly the options that exist."""

import ast
import csv
import gzip
import re
import shlex
import shutil
import subprocess
import tomllib
from collections import Counter
from dataclasses import fields
from pathlib import Path
from typing import NamedTuple

import pytest
from corpora import SAMPLE, capture, column, documents, record_of, write_lines, write_table

from cltc_spark.cli import parse
from cltc_spark.settings import JOBS, flag

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
WALKED = ["README.md", "your-data.md", "commands.md", "outputs.md", "python.md", "topics.md"]
OPTIONS = {flag(setting.name) for job in JOBS.values() for setting in fields(job)}
OPTION = re.compile(r"(?<![\w-])--[A-Za-z][\w-]*")
OTHER_PROGRAMS_OPTIONS = {
    "clusters.md": {"--files", "--jars", "--master", "--num-executors", "--packages"},  # spark-submit
    "figures.md": {"--choose-clusters", "--review", "--subjects", "--tasks"},  # of scripts/benchmark/
}


class Example(NamedTuple):
    where: str
    language: str
    code: str
    not_run: bool


def text_of(page):
    return PAGES[page].read_text(encoding="utf-8")


def examples(page):
    """The fenced blocks, but for those marked `text`, which hold formulas and listings."""
    text = text_of(page)
    for block in re.finditer(r"(<!-- not run -->\n)?```(\w*)\n(.*?)```", text, re.DOTALL):
        not_run, language, code = block.groups()
        line = text.count("\n", 0, block.start(3))
        if language != "text":
            yield Example(f"{page}:{line}", language, code, bool(not_run))


def options_named(page):
    return set(OPTION.findall(text_of(page))) - OTHER_PROGRAMS_OPTIONS.get(page, set())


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


def fill_in_topics(gold):
    """Each cluster gets the commonest label of its documents."""
    path = Path("my-topics.csv")
    if path.exists():
        header, *lines = csv.reader(path.read_text(encoding="utf-8-sig").splitlines())
        clusters = column("topics/assignments", "cluster")
        pairs = Counter((str(clusters[key]), label) for key, label in gold.items())
        names = dict(pair for pair, _ in reversed(pairs.most_common()))
        write_table(path, [header, *([key, names.get(key), *rest] for key, _, *rest in lines)])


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
    ran = 0
    for _, language, code, not_run in examples(page):
        if not_run:
            continue
        if language == "toml":
            Path("nightly.toml").write_text(code)
        elif language == "csv":
            Path("classes.csv").write_text(code, encoding="utf-8")
        elif language == "python":
            exec(code, names)
            ran += 1
        elif language == "sh":
            for words in commands(code):
                if words[0] == "cltc":
                    cltc(*words[1:])
                    ran += 1
                elif words[0] == "cp":
                    subprocess.run(words, check=True)
                    fill_in_glossary()
                    fill_in_topics(users_files)
                    fill_in_review(users_files)
    assert ran, "the page has no Python example and no cltc command to run"
    found = column("labels/predictions", "label")
    assert sum(found[key] == label for key, label in users_files.items()) >= 34
    if page == "your-data.md":
        record = record_of(Path("labels"))
        before = record_of(Path("labels/runs", record["earlier_runs"][0]))
        assert record["lexicon"]["coverage"]["zh"] > before["lexicon"]["coverage"]["zh"]
        assert record["reviewed"]["documents"] == 8


def check_command(words):
    program, *arguments = words
    assert program in ("cltc", "cp", "source") or program.startswith("scripts/"), "this test cannot check the program"
    assert [word for word in words if re.match(r"(scripts|jobs|conf)/", word) and not (ROOT / word).exists()] == []
    if program == "scripts/submit.sh":
        check_command(["cltc", *arguments[arguments.index("--") + 1 :]])
    elif words[:2] == ["cltc", "run"]:  # parsing would read the settings file
        assert len(arguments) == 2
    elif program == "cltc":
        assert parse(arguments)[0] == arguments[0]


@pytest.mark.parametrize("example", [one for page in PAGES for one in examples(page)], ids=lambda one: one.where)
def test_an_example_is_well_formed(example):
    """This is the only check of those that need a cluster or a corpus."""
    match example.language:
        case "python":
            assert ast.parse(example.code).body
        case "sh":
            found = [words for words in commands(example.code) if words]
            assert found
            for words in found:
                check_command(words)
        case "toml":
            assert tomllib.loads(example.code)["job"] in JOBS
        case "csv":
            header, *rows = csv.reader(example.code.splitlines())
            assert {len(row) for row in rows} == {len(header)}
        case _:
            pytest.fail("mark the block as python, sh, toml, csv or text")


def test_every_option_is_in_the_manual():
    assert OPTIONS - set().union(*map(options_named, PAGES)) == set()


def test_every_option_in_the_manual_exists():
    known = OPTIONS | {"--help", "--version"}
    assert [(page, option) for page in PAGES for option in sorted(options_named(page) - known)] == []


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = PAGES[page].parent / file if file else PAGES[page]
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
