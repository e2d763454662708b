"""Generated tables with stray quotation marks, later headers and ragged rows lose no row."""

import csv
import io
import random

import pytest
from readers.small_files import read, xlsx_file

from cltc_spark.readers.records import Record, Reject, Skip

SEEDS = range(150)
HEADERS = [("id", "text"), ("id", "text", "label"), ("label", "text"), ("text", "label"), ("id", "label", "text")]
WORDS = ["the", "bank", "raised", "rates", "球队", "赢得了比赛", "15", "C:\\new"]
STRAYS = ['"{}', '{}"', '"{}" he said', 'a 5" {}', "{}", "{}", "{}", "{}"]
IN_CELLS = [*WORDS, " ", ", ", ",", "\t", "\n", "\n\n", '"', "\\", "\\\\"]


def table(pick, write_text, is_ragged):
    """Its rows, and the text of each that is no header. `None` stands for a row that is too long."""
    rows, texts, header = [], [], None
    for number in range(pick.randint(1, 80)):
        if header is None or pick.random() < 0.06:
            header = pick.choice([header or HEADERS[0], *HEADERS])
            rows.append(list(header))
        text = write_text(f"row {number} " + " ".join(pick.choices(WORDS, k=3)))
        cells = {"id": f"d{number}", "text": text, "label": pick.choice(["sports", "money"])}
        row = [cells[name] for name in header]
        if is_ragged and pick.random() < 0.05:
            row, text = [*row, "extra"], None
        elif is_ragged and header[-1] == "label" and pick.random() < 0.05:
            row.pop()
        rows.append(row)
        texts.append(text)
    return rows, texts


def of_kind(kind, items):
    return [item for item in items if isinstance(item, kind)]


@pytest.mark.parametrize("delimiter", ",\t")
def test_an_unquoted_table_adds_up(delimiter):
    rejected = written = 0
    for seed in SEEDS:
        pick = random.Random(seed)
        rows, texts = table(pick, lambda text, pick=pick: pick.choice(STRAYS).format(text), is_ragged=True)
        data = "".join(delimiter.join(row) + "\n" for row in rows).encode()
        items = read("a.csv", data)
        assert len(items) == len(rows) - 1, seed
        assert {record.text for record in of_kind(Record, items)} <= set(texts), seed
        assert read("a.csv", data, splits=pick.randint(2, 12)) == items, seed
        rejected += len(of_kind(Reject, items)) - texts.count(None)
        written += len(texts)
    assert rejected < 0.03 * written


def standard(rows, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def as_spark_writes(rows, delimiter):
    def spelled(cell):
        if not set(cell) & {delimiter, '"', "\n"}:
            return cell
        return '"' + cell.replace("\\", "\\\\").replace('"', '\\"') + '"'

    return "".join(delimiter.join(map(spelled, row)) + "\n" for row in rows)


@pytest.mark.parametrize("delimiter", ",\t")
@pytest.mark.parametrize("write", [standard, as_spark_writes])
def test_a_quoted_table_gives_every_text_as_it_was(write, delimiter):
    for seed in SEEDS:
        pick = random.Random(seed)
        rows, texts = table(pick, lambda text, pick=pick: text + "".join(pick.choices(IN_CELLS, k=6)), is_ragged=True)
        last = {"id": "z", "text": 'he said "no" twice', "label": "money"}
        rows += [list(last), list(last.values())]
        items = read("a.csv", write(rows, delimiter).encode(), splits=pick.randint(1, 12))
        assert [record.text for record in of_kind(Record, items)] == [*filter(None, texts), last["text"]], seed
        assert len(of_kind(Reject, items)) == texts.count(None), seed
        assert len(items) == len(rows) - 1, seed


def test_a_sheet_adds_up():
    for seed in SEEDS[:20]:
        pick = random.Random(seed)
        rows, texts = table(pick, str, is_ragged=False)
        items = read("a.xlsx", xlsx_file(rows), splits=pick.randint(1, 3))
        assert [record.text for record in of_kind(Record, items)] == texts, seed
        assert len(of_kind(Skip, items)) == len(rows) - len(texts) - 1, seed
