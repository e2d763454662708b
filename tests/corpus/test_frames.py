import os
import shutil
from types import SimpleNamespace

import pyarrow as pa
import pytest

from cltc_spark.corpus import frame_cache, frames
from cltc_spark.ingest import segmenting
from cltc_spark.readers.records import Schema
from cltc_spark.text.settings import TextSettings

TEXTS = ["football match", "股票市场", None, "hospital doctors", "银行利率"]
BATCH = pa.record_batch({"text": TEXTS})


@pytest.fixture
def segmented_rows(monkeypatch, tmp_path):
    """Gives the words of a batch's rows, and how many rows were segmented to find them."""
    monkeypatch.setenv("SPARK_LOCAL_DIRS", str(tmp_path))
    monkeypatch.setattr(segmenting, "BLOCK_RECORDS", 2)
    seen, row = [], segmenting._row
    monkeypatch.setattr(segmenting, "_row", lambda item, settings: seen.append(item) or row(item, settings))

    def run(batch, keep=False, **settings):
        seen.clear()
        words = []
        for start, block in frames.segmented(batch, TextSettings(**settings), keep=keep):
            assert start == len(words)
            words += [sorted(block.take([at]).words["term"].to_pylist()) for at in range(len(block))]
        return words, len(seen)

    return run


def test_only_the_same_text_under_the_same_settings_is_not_segmented_again(segmented_rows):
    words, _ = segmented_rows(BATCH, keep=True)
    assert words[0] == ["footbal", "match"]
    assert segmented_rows(pa.record_batch({"label": list("abcde"), "text": TEXTS})) == (words, 0)
    assert segmented_rows(pa.record_batch({"text": TEXTS[::-1]})) == (words[::-1], 5)
    assert segmented_rows(pa.record_batch({"html": TEXTS}))[1] == 5
    assert segmented_rows(BATCH, terms=("银行利率",))[1] == 5


def test_a_lost_block_is_made_again(segmented_rows, tmp_path):
    words, _ = segmented_rows(BATCH, keep=True)
    next(tmp_path.glob("*/*-2")).unlink()
    assert segmented_rows(BATCH) == (words, 3)


def test_old_blocks_go_and_a_full_disk_takes_no_more(segmented_rows, tmp_path, monkeypatch):
    segmented_rows(BATCH, keep=True)
    old = set(tmp_path.glob("*/*"))
    for path in old:
        os.utime(path, (0, path.stat().st_mtime - frame_cache.KEPT_SECONDS - 1))
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=1000))
    assert len(segmented_rows(BATCH[1:], keep=True)[0]) == 4
    [kept] = tmp_path.glob("*/*")
    assert kept not in old


def test_labels_stay_with_their_rows(segmented_rows):
    labels = [["sport"], None, ["lost"], ["a", "b"], ["money"]]
    batch = pa.record_batch({"text": TEXTS, "label": labels, "pair_id": [1, 1, None, None, 2]})
    found = [
        (row["number"], role, row["label"], row["pair_id"], row["reason"])
        for role, block in frames.by_role(batch, Schema(needs=("content", "label")), TextSettings(), 10)
        for row in block.records.to_pylist()
    ]
    assert found == [
        (11, "labelled", "sport", "1", None),
        (12, "input", None, "1", None),
        (13, "labelled", "lost", None, "no text"),
        (14, "input", None, None, "label is not a single value"),
        (15, "labelled", "money", "2", None),
    ]
