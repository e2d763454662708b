"""Inputs of awkward shapes, made from the real corpora."""

import csv
import json
import random
import tarfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
from evaluate import CORPORA, DATA, Row, draw
from isal import igzip
from speed import LABELS


def write_lines(path: Path, rows: Iterable[Row]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8") as out:
        out.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def remixed(corpus: str, size: int, stop: str, labels: list[str] = LABELS) -> Iterator[Row]:
    """Distinct texts, each from half the sentences of two real ones that share a label."""
    real, rng = draw({"corpus": corpus}, labels, CORPORA), random.Random(1)
    texts = {label: [row["text"].split(stop) for row in real if row["label"] == label] for label in labels}
    for number in range(size):
        label = labels[number % len(labels)]
        first, second = rng.sample(texts[label], 2)
        sentences = rng.sample(first + second, max(2, (len(first) + len(second)) // 2))
        yield {"id": f"{corpus}-{number}", "text": stop.join(sentences), "label": label}


def with_new_words(rows: Iterable[Row], each: int) -> Iterator[Row]:
    """Words that no other document has, as names and codes are on the open web."""
    rng = random.Random(2)
    for row in rows:
        words = ("".join(rng.choices("bcdfghjklmnpqrstvwxz", k=8)) for _ in range(each))
        yield row | {"text": f"{row['text']} {' '.join(words)}"}


def write_shards(folder: Path, rows: list[Row], files: int) -> None:
    for number in range(files):
        write_lines(folder / f"{number:04}.jsonl", rows[number::files])


def write_formats(folder: Path, rows: list[Row]) -> None:
    """The same rows in each kind of table, and as a file each."""
    write_lines(folder / "one.jsonl", rows)
    (folder / "one.jsonl.gz").write_bytes(igzip.compress((folder / "one.jsonl").read_bytes()))
    (folder / "array.json").write_text(json.dumps(rows, ensure_ascii=False), encoding="utf-8")
    pq.write_table(pa.Table.from_pylist(rows), folder / "one.parquet")
    with (folder / "one.csv").open("w", encoding="gb18030", newline="") as out:
        csv.writer(out).writerows([rows[0].keys(), *(row.values() for row in rows)])
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet()
    sheet.append(["id", "text"])
    for row in rows:
        sheet.append([row["id"], openpyxl.cell.cell.ILLEGAL_CHARACTERS_RE.sub("", row["text"])])
    workbook.save(folder / "one.xlsx")
    for number, row in enumerate(rows):
        path = folder / f"tiny/{number // 1000}/{number}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(row["text"], encoding="utf-8")


def write_warcs(folder: Path, files: range, pages_each: int) -> None:
    """Real pages, each copy with a title of its own so that it is a distinct document."""
    with tarfile.open(DATA / "web/pages.tar.xz") as archive:
        members = [
            member for member in archive if member.isfile() and member.name.split("/")[-2:-1] in (["en"], ["zh"])
        ]
        pages = [file.read() for file in map(archive.extractfile, members) if file]
    folder.mkdir(parents=True, exist_ok=True)
    for file in files:
        with (folder / f"{file:04}.warc.gz").open("wb") as out:
            for number in range(file * pages_each, (file + 1) * pages_each):
                page = pages[number % len(pages)].replace(b"</title>", b" page%d</title>" % number, 1)
                body = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + page
                head = (
                    f"WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: http://example.org/{number}\r\n"
                    "WARC-Date: 2024-01-01T00:00:00Z\r\nContent-Type: application/http; msgtype=response\r\n"
                    f"Content-Length: {len(body)}\r\n\r\n"
                )
                out.write(igzip.compress(head.encode() + body + b"\r\n\r\n", 1))
