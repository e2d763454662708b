"""Bad content is a reject, and a fault in the program is not."""

import random
import re
from contextlib import suppress

import pytest
from readers.small_files import parquet_file, read, warc_response, xlsx_file

from cltc_spark.errors import UserError

TEXTS = [f"text number {at}" for at in range(40)]
FILES = {
    "a.parquet": parquet_file({"id": range(40), "text": TEXTS}, row_group_size=15, compression="none"),
    "a.xlsx": xlsx_file([["id", "text"], *enumerate(TEXTS)]),
    "a.warc": b"".join(warc_response(text.encode()) for text in TEXTS),
}


@pytest.mark.parametrize(
    ("name", "function"),
    [("a.parquet", "arrow_rows.to_record"), ("a.xlsx", "workbooks.cell_text"), ("a.warc", "warc._whole_capture")],
)
@pytest.mark.parametrize(
    ("mistake", "error"),
    [
        (lambda: None, TypeError),
        (lambda *_: {}["key"], KeyError),
        (lambda *_: int("x"), ValueError),
        (lambda *_: re.compile(None), TypeError),
    ],
)
def test_a_programming_error_is_not_damage(monkeypatch, name, function, mistake, error):
    monkeypatch.setattr(f"cltc_spark.readers.{function}", mistake)
    with pytest.raises(error):
        read(name, FILES[name])


def spoiled(data, pick):
    if pick.random() < 0.2:
        return data[: pick.randrange(len(data))]
    data = bytearray(data)
    for _ in range(pick.choice([1, 1, 3, 20])):
        data[pick.randrange(len(data))] = pick.randrange(256)
    return bytes(data)


@pytest.mark.parametrize("name", FILES)
def test_a_cut_or_corrupt_file_does_not_crash(name):
    for seed in range(200):
        with suppress(UserError):  # a column's name was hit
            assert read(name, spoiled(FILES[name], random.Random(seed))), seed
