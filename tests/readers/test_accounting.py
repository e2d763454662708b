"""Records, rejects and skips add up to the input, for every reader and any number of splits."""

import gzip
import io
import json
import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from readers.small_files import csv_file, damage, parquet_file, read, texts, warc_record, warc_response, xlsx_file

from cltc_spark.readers import formats
from cltc_spark.readers.records import Record, Reject, Schema, Skip, Source

PIECES = ["word", "今天的经济新闻", " ", ",", ";", "\t", "\n", '"', "\\", "]", "{", "'", "😀", "\u2028"]
SEEDED = settings(derandomize=True, deadline=None, max_examples=30, database=None)


def json_texts(rows):
    return [json.dumps({"text": text}, ensure_ascii=False) if kind is Record else "{oops}" for kind, text in rows]


def cells(rows):
    return [["id", "text"], *([at, text] + ["extra"] * (kind is Reject) for at, (kind, text) in enumerate(rows))]


def nested_if_rejected(rows):
    return {"text": [text for _, text in rows], "label": [["x"] * (1 + (kind is Reject)) for kind, _ in rows]}


def warc_file(rows):
    writers = {Record: warc_response, Reject: lambda body: warc_record("response", body)}
    return b"".join(writers.get(kind, lambda body: warc_record("request", body))(text.encode()) for kind, text in rows)


# For each format, its writer and the kinds of item that its files can hold.
FORMATS = {
    "a.jsonl": (lambda rows: "\n".join(json_texts(rows)).encode(), [Record, Reject]),
    "utf16.jsonl": (lambda rows: "\n".join(json_texts(rows)).encode("utf-16"), [Record, Reject]),
    "a.json": (lambda rows: f"[{','.join(json_texts(rows))}]".encode(), [Record, Reject]),
    "a.csv": (lambda rows: csv_file(cells(rows)), [Record, Reject]),
    "a.tsv": (lambda rows: csv_file(cells(rows), delimiter="\t"), [Record, Reject]),
    "a.xlsx": (lambda rows: xlsx_file(cells(rows)), [Record]),
    "a.parquet": (lambda rows: parquet_file(nested_if_rejected(rows), row_group_size=7), [Record, Reject]),
    "a.warc": (warc_file, [Record, Reject, Skip]),
}


def sample(name, seed, count):
    write, kinds = FORMATS[name]
    pick = random.Random(seed)
    rows = [(pick.choice(kinds), f"text {at} " + "".join(pick.choices(PIECES, k=6))) for at in range(count)]
    return rows, write(rows)


def read_sample(name, data, splits):
    return read(name, data, splits, needs=("content", "label") if "parquet" in name else ("content",))


@pytest.mark.parametrize("name", FORMATS)
@SEEDED
@given(seed=st.integers(0, 999), count=st.integers(1, 150), splits=st.integers(1, 12), packed=st.booleans())
def test_items_add_up_to_the_input(name, seed, count, splits, packed):
    rows, data = sample(name, seed, count)
    file = (f"{name}.gz", gzip.compress(data)) if packed else (name, data)
    items = read_sample(*file, splits)
    assert Counter(map(type, items)) == Counter(kind for kind, _ in rows)
    assert texts(items) == [text for kind, text in rows if kind is Record]
    assert items == read_sample(name, data, 1)


@pytest.mark.parametrize("name", FORMATS)
@SEEDED
@given(seed=st.integers(0, 999), kept=st.floats(0, 0.999), splits=st.integers(1, 12))
def test_a_cut_gzip_keeps_whole_records_and_is_reported_once(name, seed, kept, splits):
    rows, data = sample(name, seed, 60)
    packed = gzip.compress(data)
    items = read_sample(f"{name}.gz", packed[: int(kept * len(packed))], splits)
    assert len(damage(items)) == 1
    assert texts(items) == [text for kind, text in rows if kind is Record][: len(texts(items))]
    assert texts(items) or kept < 0.5 or name in ("a.xlsx", "a.parquet")


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet"])
@pytest.mark.parametrize("size", [0, 5, 500])
def test_a_file_without_its_end_is_reported_once(name, size):
    items = read_sample(name, sample(name, 0, 20)[1][:size], splits=3)
    assert len(items) == len(damage(items)) == 1


@pytest.mark.parametrize("name", ["a.txt", "a.html", "12345", "a.png", "a.pdf"])
@SEEDED
@given(data=st.binary(), splits=st.integers(1, 4))
def test_any_other_file_is_one_item(name, data, splits):
    assert len(read(name, data, splits)) == 1


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("name", [*FORMATS, "a.txt"])
def test_failing_storage_is_never_taken_for_damage(name, packed):
    data = sample(name, 0, 20)[1] if name in FORMATS else b"a text"
    data = gzip.compress(data) if packed else data
    reads, failing = 0, None

    class Flaky(io.BytesIO):
        def read(self, size=-1):
            nonlocal reads
            reads += 1
            if reads == failing:
                raise ConnectionResetError("storage is down")
            return super().read(size)

    file = Source(name, len(data), lambda: Flaky(data), splits=2)
    list(formats.read(file, Schema()))
    for failing in range(1, reads + 1):  # noqa: B007
        reads = 0
        with pytest.raises(ConnectionResetError):
            list(formats.read(file, Schema()))
