"""`cltc demo`: from class names to a spreadsheet, and then a clustering. Each step prints the command that it runs."""

import contextlib
import csv
import importlib
import io
import shlex
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from cltc_spark.engine.session import Engine
from cltc_spark.errors import UserError
from cltc_spark.export.stored_table import StoredTable
from cltc_spark.export.target import Target
from cltc_spark.output.folder import check_not_spreadsheet, finished_run
from cltc_spark.phrases import joined
from cltc_spark.report.spreadsheet import spreadsheet_csv
from cltc_spark.settings import JOBS, DemoJob, flag
from cltc_spark.storage.pointer import REVIEW

SAMPLE = Path(__file__).parents[1] / "sample"
_COPIED = ("classes.csv", "briefs.csv", "chinese/*.html", "english/*/*.html")
_GOLD = ("briefs-gold.csv", "chinese-gold.csv")
_CORRECTIONS = 20


def run(options: DemoJob) -> None:
    folder = _Folder(options.output)
    sample, labels, topics = (folder.given(name) for name in ("sample", "classify", "cluster"))
    for path in (path for pattern in _COPIED for path in SAMPLE.glob(pattern)):
        folder.write(f"sample/{path.relative_to(SAMPLE)}", path.read_bytes())
    classify = {
        "classes": f"{sample}/classes.csv",
        "input": [f"{sample}/briefs.csv", f"{sample}/chinese"],
        "keep_columns": "site",
        "date_column": "published",
        "output": labels,
    }
    reviewed, checked, workbook = (folder.given(name) for name in ("reviewed.csv", "checked.csv", "labels.xlsx"))
    print("The sample's texts and labels are model-written. They show the workflow, not the quality.")

    print("\n1. Classify Chinese texts, from four English class names and their keywords")
    first = _command("classify", **classify)
    print(f"   {first['documents']} documents: {_counted(first['answers'])}")

    print(f"\n2. Fill in correct_label in the first {_CORRECTIONS} rows of {labels}/{REVIEW}, as {reviewed}")
    changed = _review(folder, first["documents"])
    print(f"   The sample's labels stand in for a person, and change {changed} of them.")
    print(f"   {checked} has the right labels of all the other documents.")
    before = _command("evaluate", output=labels, gold=checked)
    print(f"   The first run has {_right(before)} of those right.")

    print("\n3. Classify again, with the corrections")
    second = _command("classify", **classify, reviewed=reviewed, gold=checked)
    if new_classes := second["reviewed"]["new_classes"]:
        print(f"   The corrections named a class that classes.csv lacks: {joined(new_classes)}")
    print(f"   Right, of the documents that were not corrected: {_right(before)} -> {_right(second['evaluation'])}")

    print("\n4. Write a spreadsheet")
    folder.make_way_for_export("labels.xlsx")
    exported = _command("export", output=labels, to=workbook)
    print(f"   {exported['documents']} rows, each with its label and a word-by-word translation")

    print("\n5. Cluster English and Chinese pages together, without labels")
    clustered = _command("cluster", input=[f"{sample}/english", f"{sample}/chinese"], output=topics)
    for cluster, count in clustered["answers"].items():
        print(f"   {count} pages: {clustered['topic_names'][cluster]}")

    print(f"\nOpen {labels}/report.html, {workbook} and {topics}/report.html")


class _Folder:
    """The demo's output. A file there that the demo would replace with other contents is first put aside."""

    def __init__(self, given: str) -> None:
        self.storage = Engine("cltc demo").storage()
        self._given, self.path = given.rstrip("/"), self.storage.locate(given)
        self._files = self.storage.of(self.path)
        self._aside = f"replaced-{datetime.now(UTC):%Y%m%dT%H%M%SZ}"
        check_not_spreadsheet(self.storage, self.path)

    def given(self, name: str) -> str:
        return f"{self._given}/{name}"

    def write(self, name: str, data: bytes) -> None:
        path = f"{self.path}/{name}"
        if self._files.stat(path):
            if self.storage.read_bytes(path) == data:
                return
            self._put_aside(name)
        try:
            self.storage.write_bytes(path, data)
        except (PermissionError, NotADirectoryError, FileExistsError) as error:
            raise UserError(f"--output {self._given} cannot be made ({error.strerror}): name another") from None

    def make_way_for_export(self, name: str) -> None:
        if not Target(self.storage, self.given(name), overwrite=False).is_replaceable:
            self._put_aside(name)

    def _put_aside(self, name: str) -> None:
        self._files.copy(f"{self.path}/{name}", f"{self.path}/{self._aside}/{name}")
        self._files.delete(f"{self.path}/{name}")
        print(f"   The {name} that was there is now in {self.given(self._aside)}")


def _command(job: str, **options: Sequence[str]) -> dict[str, Any]:
    """Prints the command, and runs it without its own summary."""
    words = ["cltc", job]
    for name, value in options.items():
        words += [flag(name), *([value] if isinstance(value, str) else value)]
    print(f"   $ {shlex.join(words)}", flush=True)
    checked = JOBS[job].from_mapping(options if job == "evaluate" else {**options, "quiet": True})
    with contextlib.redirect_stdout(io.StringIO()):
        return dict(importlib.import_module(f"cltc_spark.commands.{job}").run(checked))


def _review(folder: _Folder, documents: int) -> int:
    """Writes reviewed.csv and checked.csv, which share no document. Returns how many labels the review changes."""
    gold = {key: label for name in _GOLD for key, label in _rows((SAMPLE / name).read_bytes())[1:]}
    finished = finished_run(folder.storage, folder.given("classify"))
    table = StoredTable.open(folder.storage, f"{finished}/predictions", documents)
    ids = sorted(key for rows in table.batches(["id"]) for key in rows["id"].to_pylist())
    right = {key: gold[name] for key in ids if (name := key.rpartition("/")[2]) in gold}  # a page's id is its path
    header, *rows = _rows(folder.storage.read_bytes(f"{finished}/{REVIEW}"))
    key, label, correct = (header.index(name) for name in ("id", "label", "correct_label"))
    filled = [row for row in rows if row[key] in right][:_CORRECTIONS]
    for row in filled:
        row[correct] = right.pop(row[key])
    folder.write("reviewed.csv", spreadsheet_csv(header, rows))
    folder.write("checked.csv", spreadsheet_csv(["id", "label"], right.items()))
    return sum(row[correct] != row[label] for row in filled)


def _rows(table: bytes) -> list[list[str]]:
    return list(csv.reader(io.StringIO(table.decode("utf-8-sig"), newline="")))


def _right(scores: dict[str, Any]) -> str:
    """Every document of the sample gets a label, so micro F1 is the share that is right."""
    return f"{scores['micro_f1']:.0%}"


def _counted(answers: dict[str, int]) -> str:
    return ", ".join(f"{count} {label}" for label, count in answers.items())
