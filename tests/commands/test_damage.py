"""A scheduled run whose input, stored blocks or last results were damaged."""

import os
import signal
import subprocess
import sys

import pytest
from corpora import column, documents, record_of, write_lines

from cltc_spark.commands.guards import check_documents
from cltc_spark.errors import SuspectInput, UserError
from cltc_spark.ingest import manifests
from cltc_spark.ingest.manifests import FileSplit, ReadConfig
from cltc_spark.models.stored import StoredModel
from cltc_spark.output.record import RunRecord
from cltc_spark.storage import Storage
from cltc_spark.text.settings import TextSettings


@pytest.fixture
def crawl(tmp_path):
    return [write_lines(tmp_path / f"crawl/{number}.jsonl", documents("zh", 3, number)) for number in range(10)]


@pytest.fixture
def ingest(cltc, crawl, out):
    return lambda *options, status=0: cltc(
        "ingest", "--input", crawl[0].parent, "--output", out, *options, status=status
    )


def flip_a_byte(path, place):
    data = bytearray(path.read_bytes())
    data[place] ^= 1
    path.write_bytes(data)


def test_emptied_or_zeroed_files_replace_no_results_unless_that_is_meant(ingest, crawl, out):
    ingest()
    good = record_of(out)
    for contents in (b"", bytes(2000)):
        for path in crawl[1:]:
            path.write_bytes(contents)
        assert "has 9 documents, and had 90 in the last run" in ingest("--max-damaged", 1, status=3).err
        assert record_of(out) == good and len(list((out / "runs").iterdir())) == 1
    ingest("--allow-shrink", "--max-damaged", 1)
    assert record_of(out)["documents"] == 9


def run_with(documents=900, rejected=0, labelled=100, path="/crawl"):
    counts = {"documents": documents, "labelled": labelled, "rejected_by_reason": {"no text": rejected}}
    return RunRecord(run="a", job="classify", files={"input": {path: 1}, "labelled": {"/english": 1}}, **counts)


@pytest.mark.parametrize(
    ("before", "now", "said"),
    [
        ({}, {"documents": 2}, "--input has 2 documents, and had 900"),
        ({}, {"labelled": 40}, "--labelled has 40 documents, and had 100"),
        ({}, {"documents": 600, "rejected": 300}, "33% of --input was rejected, mostly as `no text`, against 0%"),
        ({}, {"documents": 450, "rejected": 100}, None),
        ({}, {"documents": 2, "path": "/another"}, None),
        ({"rejected": 900}, {"rejected": 1000}, None),
        ({"documents": 20}, {"documents": 5, "rejected": 15}, None),
    ],
)
def test_the_guard_on_documents_and_rejects(before, now, said):
    if said is None:
        assert check_documents(run_with(**before), run_with(**now)) is None
    else:
        with pytest.raises(SuspectInput, match=said):
            check_documents(run_with(**before), run_with(**now))


def test_damaged_blocks_and_manifests_are_made_again(ingest, crawl, out):
    ingest()
    good = column(out / "documents", "text")
    damages = [
        ("*.arrow", lambda path: flip_a_byte(path, path.read_bytes().index("医".encode()) + 2)),
        ("*.arrow", lambda path: path.write_bytes(bytes(path.stat().st_size))),
        ("*.json", lambda path: path.write_text("{}")),
        ("*.json", lambda path: path.write_text(path.read_text().replace('"lines": 0', '"lines": 1'))),
    ]
    for pattern, damage in damages:
        damage(next((out / "blocks").glob(pattern)))
        os.utime(crawl[0])  # so that the block would be trimmed, which must not hide the damage
        ingest()
        assert (record_of(out)["files_read"], column(out / "documents", "text")) == (10, good)


def test_blocks_depend_on_the_versions_of_libraries(monkeypatch):
    def key():
        return ReadConfig("input", TextSettings(), {}).cache_key(FileSplit("a", 1, "1", 0, 1))

    before, versions = key(), manifests.library_versions()
    assert {"rjieba", "pystemmer", "opencc", "selectolax"} <= versions.keys()
    monkeypatch.setattr(manifests, "library_versions", lambda: versions | {"rjieba": "99"})
    assert key() != before


@pytest.mark.parametrize("contents", [b"", b"{}", b"[]", bytes(99), b'{"format_version": 1}', b"\xff"])
def test_a_damaged_record_or_model_is_named(tmp_path, contents):
    for name, load in (("run.json", RunRecord.load), ("model.json", StoredModel.load)):
        (tmp_path / name).write_bytes(contents)
        with pytest.raises(UserError, match=f"{tmp_path}.* is damaged"):
            load(Storage(), str(tmp_path))


def test_a_changed_byte_of_a_models_weights_is_noticed(classify, out):
    classify()
    flip_a_byte(out / "model/words.parquet", 600)
    with pytest.raises(UserError, match="has changed"):
        StoredModel.load(Storage(), str(out / "model"))


def test_a_run_that_holds_a_users_file_is_not_pruned(ingest, tmp_path, out):
    kept = []
    for place in ("current", "current/documents"):
        ingest("--keep-runs", 1)
        (tmp_path / "notes.txt").write_text("mine")
        os.utime(tmp_path / "notes.txt", (1e9, 1e9))
        kept.append((tmp_path / "notes.txt").rename((out / place).resolve() / "notes.txt"))
    ingest("--keep-runs", 1)
    ingest("--keep-runs", 1)
    assert [path.read_text() for path in kept] == ["mine", "mine"] and len(list((out / "runs").iterdir())) == 3


@pytest.mark.parametrize("name", ["loop.jsonl", "loop.html", "loop"])
def test_a_link_to_itself_is_named(ingest, crawl, name):
    (crawl[0].parent / name).symlink_to(name)
    said = ingest(status=2).err
    assert name in said and "circle" in said


SWALLOWED = """
import os, signal, sys, time
from cltc_spark.stopping import stoppable

class Finalised:
    def __del__(self):
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(1)

try:
    with stoppable():
        try:
            Finalised()
            time.sleep(60)
        finally:
            time.sleep(0.5)
            print("cleared up")
except KeyboardInterrupt as stop:
    sys.exit(stop.args[0])
"""


def test_a_signal_within_a_finaliser_still_stops_the_job_and_lets_it_clear_up():
    done = subprocess.run([sys.executable, "-c", SWALLOWED], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (128 + signal.SIGTERM, "cleared up\n", "")
