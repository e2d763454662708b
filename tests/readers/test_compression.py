import bz2
import gzip
import json
import lzma
import random
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st
from readers.small_files import damage, read, source, texts, warc_response

from cltc_spark.readers.compression import chunks, zstd
from cltc_spark.readers.records import Reject
from cltc_spark.readers.streams import CHUNK_BYTES
from cltc_spark.text.pages import MAX_PAGE_BYTES

CODECS = {
    "gz": gzip.compress,
    "zst": zstd.compress,
    "bz2": bz2.compress,
    "xz": lambda data: lzma.compress(data, preset=0),
}
TEXTS = [f"row {number} {random.Random(number).randbytes(40).hex()}" for number in range(200)]
LINES = [json.dumps({"text": text}).encode() + b"\n" for text in TEXTS]


@pytest.mark.parametrize("suffix", CODECS)
def test_streams_that_follow_each_other_are_one_file_under_any_name(suffix):
    packed = b"".join(CODECS[suffix](b"".join(LINES[start : start + 50])) for start in range(0, 200, 50)) + bytes(8)
    for name in (f"a.jsonl.{suffix}", "a.jsonl", "a.jsonl.gz", f"part-0.{suffix}"):
        assert texts(read(name, packed, splits=3)) == TEXTS


@pytest.mark.parametrize("suffix", CODECS)
@given(share=st.floats(0, 0.999))
def test_a_cut_file_keeps_whole_records_and_is_reported_once(suffix, share):
    packed = CODECS[suffix](b"".join(LINES))
    items = read(f"a.jsonl.{suffix}", packed[: int(share * len(packed))], splits=2)
    assert len(damage(items)) == 1 and texts(items) == TEXTS[: len(texts(items))]


@pytest.mark.parametrize("suffix", CODECS)
def test_what_unpacks_to_much_comes_in_small_pieces_and_meets_the_limit(suffix):
    packed = CODECS[suffix](b"a" * (MAX_PAGE_BYTES + 1))
    sizes = [len(piece) for piece in chunks(source("a", packed))]
    assert sum(sizes) == MAX_PAGE_BYTES + 1 and max(sizes) <= CHUNK_BYTES
    assert read(f"a.txt.{suffix}", packed) == [Reject(0, "larger than the size limit")]


def test_zstd_with_a_long_window():
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    assert texts(read("a.ndjson.zst", packer.compress(LINES[0]) + packer.flush())) == TEXTS[:1]


@pytest.mark.parametrize("pack", [bytes, zstd.compress])
def test_a_warc_that_brings_its_own_zstd_dictionary(pack):
    records = [warc_response(f"<p>{text}".encode()) for text in TEXTS]
    dictionary = zstd.train_dict(records, 2000)
    stored = pack(dictionary.dict_content)
    frames = (zstd.compress(record, zstd_dict=dictionary) for record in records)
    data = struct.pack("<II", 0x184D2A5D, len(stored)) + stored + b"".join(frames)
    assert texts(read("a.warc.zst", data)) == [f"<p>{text}" for text in TEXTS]
