import gzip
import itertools
import json
import tracemalloc

import pytest
from readers.small_files import CHINESE, TRADITIONAL, damage, read, texts

from cltc_spark.readers.decoded import as_utf8

ENGLISH = "The café’s owner said “no”—and left. " * 30


def transcoded(data, size=1 << 18):
    return b"".join(as_utf8(data[at : at + size] for at in range(0, len(data), size))).decode(errors="replace")


@pytest.mark.parametrize("size", [3, 7, 1 << 18])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("id,label\n1,体育\n2,财经\n", "gbk"),
        (ENGLISH, "gbk"),
        (ENGLISH + CHINESE, "gbk"),
        (ENGLISH, "cp1252"),
        ("It costs £5.", "cp1252"),
        (TRADITIONAL + "裏€", "cp950"),
        (CHINESE, "utf-16"),
        (CHINESE, "utf-8-sig"),
        ("one café", "utf-8"),
        ("a 😀", "utf-8"),
    ],
    ids=lambda value: value[:12],
)
def test_a_table_in_pieces(text, encoding, size):
    assert transcoded(text.encode(encoding), size) == text


@pytest.mark.parametrize(("text", "encoding"), [(CHINESE, "gbk"), (TRADITIONAL, "big5"), (CHINESE, "utf-8")])
def test_a_cut_character_in_the_first_row(text, encoding):
    data = text[:3].encode(encoding)[:-1] + f"\n{text}".encode(encoding)
    assert transcoded(data) == f"{text[:2]}\ufffd\n{text}"


def test_a_euro_sign_in_gbk():
    assert transcoded(b"\x805," + CHINESE.encode("gbk")) == "€5," + CHINESE


@pytest.mark.parametrize("parts", [1, 2, 9])
def test_megabytes_of_english_do_not_decide(parts):
    expected = [ENGLISH] * 3000 + [CHINESE, "图片"]
    data = "\n".join(json.dumps({"text": text}, ensure_ascii=False) for text in expected).encode("gbk")
    assert texts(read("a.jsonl", data, parts)) == expected


def test_waiting_for_the_encoding_keeps_memory_flat():
    pieces = itertools.chain(itertools.repeat(ENGLISH.encode("gbk") * 200, 80), [CHINESE.encode("gbk")])
    tracemalloc.start()
    size = sum(map(len, as_utf8(pieces)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < size / 4


@pytest.mark.parametrize(("first", "second"), [("utf-8", "gbk"), ("gbk", "utf-8")])
def test_splits_agree_on_a_file_that_joins_two_encodings(first, second):
    lines = (json.dumps({"text": CHINESE}, ensure_ascii=False) + "\n") * 600
    data = lines.encode(first) + lines.encode(second)
    assert read("a.jsonl", data, 5) == read("a.jsonl", data)
    assert texts(read("a.jsonl", data))[:600] == [CHINESE] * 600


def test_rows_before_damage_are_kept():
    items = read("a.csv.gz", gzip.compress(f"text\n{CHINESE}\n".encode("gbk"))[:-4])
    assert texts(items) == [CHINESE] and len(damage(items)) == 1
