"""An archive gives what the folder that it was made of gives."""

import gzip
import io
import shutil
import tarfile
import zipfile

import pytest
from corpora import capture, column, documents, record_of, rows, write_lines
from readers.small_files import parquet_file, xlsx_file

from cltc_spark.errors import UserError
from cltc_spark.ingest import archives
from cltc_spark.ingest.listing import list_files
from cltc_spark.readers import formats
from cltc_spark.readers.compression import zstd
from cltc_spark.readers.records import Record, Reject, Schema
from cltc_spark.storage import Storage
from cltc_spark.text.pages import MAX_PAGE_BYTES

FILES = {
    "data/sports/1.txt": b"football",
    "data/sports/._1.txt": b"\0",
    "data/财经/a.jsonl.gz": gzip.compress(b'{"text": "bank"}\n{"text": "loan"}\n'),
    "data/财经/b.parquet": parquet_file({"text": ["stock"]}),
    "data/财经/c.xlsx": xlsx_file([["text"], ["price"]]),
    "data/web/a.warc": capture("http://a/", "doctor"),
    "data/web/long.txt": b"word " * 200_000,
    "data/web/logo.png": b"\x89PNG",
}


def pack(path, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix in (".zip", ".wacz"):
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in files.items():
                archive.writestr(name, data)
        return path
    codec = {".tgz": "gz", ".bz2": "bz2"}.get(path.suffix, "")
    with tarfile.open(path, f"w:{codec}") as archive:
        for name, data in files.items():
            info = tarfile.TarInfo(f"./{name}")
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    if path.suffix == ".zst":
        path.write_bytes(zstd.compress(path.read_bytes()))
    return path


def items(path, order=list):
    """By each file's own name: its label, and what it holds."""
    storage = Storage()
    return {
        file.name.rpartition("/")[2]: (file.folder_label, list(formats.read(file.source(storage), Schema())))
        for file in order(list_files(storage, "--input", [str(path)]).files)
    }


@pytest.mark.parametrize("order", [list, reversed])
@pytest.mark.parametrize("name", ["a.zip", "a.tar", "a.tgz", "a.tar.bz2", "a.tar.zst"])
def test_members_are_read_like_files(tmp_path, monkeypatch, name, order):
    monkeypatch.setattr(archives, "_SPOOLED_BYTES", 1000)
    shutil.unpack_archive(pack(tmp_path / "plain.zip", FILES), tmp_path)
    expected = items(tmp_path / "data")
    assert expected["1.txt"] == ("sports", [Record(0, text="football")]) and len(expected) == 7
    assert items(pack(tmp_path / name, FILES), order) == expected


def test_labels_come_from_the_folders_around_an_archive_and_then_from_those_in_it(tmp_path):
    pack(tmp_path / "health/batch.zip", {"x/1.txt": b"a"})
    pack(tmp_path / "sports.zip", {"sports/2024/2.txt": b"a"})
    pack(tmp_path / "both.zip", {"law/3.txt": b"a", "art/4.txt": b"a"})
    assert {name: label for name, (label, _) in items(tmp_path).items()} == {
        "1.txt": "health",
        "2.txt": "sports",
        "3.txt": "law",
        "4.txt": "art",
    }


def test_a_path_may_pick_members_and_a_hard_link_is_its_file(tmp_path):
    (tmp_path / "data/sports").mkdir(parents=True)
    (tmp_path / "data/a.txt").write_text("football")
    (tmp_path / "data/sports/b.txt").hardlink_to(tmp_path / "data/a.txt")
    path = shutil.make_archive(tmp_path / "a", "gztar", tmp_path, "data")
    assert items(path)["b.txt"] == ("sports", [Record(0, text="football")])
    assert [list(items(f"{path}/{inside}")) for inside in ("data/a.txt", "data/sports", "*/b.*")] == [
        ["a.txt"],
        ["b.txt"],
        ["b.txt"],
    ]


def test_names_as_chinese_windows_stores_them(tmp_path):
    path = pack(tmp_path / "a.zip", {"AAAAAAAA/1.txt": b"a", "BBBBBBBB\\2.txt": b"b"})
    path.write_bytes(
        path.read_bytes().replace(b"A" * 8, "体育新闻".encode("gbk")).replace(b"B" * 8, "财经报道".encode("gbk"))
    )
    assert [label for label, _ in items(path).values()] == ["体育新闻", "财经报道"]


@pytest.mark.parametrize("name", ["a.zip", "a.tar", "a.tgz"])
@pytest.mark.parametrize("share", [0, 0.1, 0.256, 0.5, 0.7])
def test_a_cut_archive_is_damage(tmp_path, name, share):
    path = pack(tmp_path / name, {f"{number}.txt": f"text {number}".encode() for number in range(20)})
    path.write_bytes(path.read_bytes()[: int(share * len(path.read_bytes()) * 2 // 3)])
    found = [item for _, own in items(path).values() for item in own]
    assert found[-1] == Reject(0, "truncated or corrupt archive", damaged=True)
    assert all(item.damaged if isinstance(item, Reject) else item.text.startswith("text ") for item in found)


def test_what_cannot_be_read_is_named(tmp_path):
    inner = pack(tmp_path / "inner.zip", {"1.txt": b"a"}).read_bytes()
    path = pack(tmp_path / "a.zip", {"inner.zip": inner, "large.txt": b"a" * (MAX_PAGE_BYTES + 1)})
    assert [own[0].reason for _, own in items(path).values()] == [
        "an archive within an archive is not read: unpack it first",
        "larger than the size limit",
    ]
    (tmp_path / "download").write_bytes(inner)
    assert items(tmp_path / "download")["download"][1] == [
        Reject(0, "an archive under another name: add .zip to its name")
    ]
    locked = bytearray(inner)
    locked[locked.index(b"PK\x01\x02") + 8] |= 1
    (tmp_path / "locked.zip").write_bytes(locked)
    assert items(tmp_path / "lock*")["1.txt"][1][0].reason == "needs a password: unpack it first"
    with pytest.raises(UserError, match="needs a password"):
        items(tmp_path / "locked.zip")


def test_a_wacz_gives_its_captures_only(cltc, tmp_path, out):
    files = {"datapackage.json": b"{}", "pages/pages.jsonl": b'{"text": "doctor"}', "indexes/index.cdx": b"a"}
    path = pack(tmp_path / "a.wacz", files | {"archive/data.warc.gz": gzip.compress(capture("http://a/", "doctor"))})
    cltc("ingest", "--input", path, "--output", out)
    assert [(row["id"], row["label"]) for row in rows(out / "documents")] == [("http://a/", None)]
    assert (record_of(out)["rejected"], record_of(out)["skipped"]) == (0, 3)


def test_a_job_learns_from_a_zip_and_reuses_a_tar(classify, tmp_path, out):
    labelled = pack(
        tmp_path / "a.zip", {f"news/{row['label']}/{row['id']}.txt": row["text"] for row in documents("en")}
    )
    lines = write_lines(tmp_path / "a.jsonl", documents("zh")).read_bytes()
    crawl = pack(tmp_path / "a.tgz", {"a.jsonl": lines})
    for _ in range(2):
        classify(labelled=labelled, input=crawl)
    assert column(out / "predictions", "label") == {row["id"]: row["label"] for row in documents("zh")}
    assert set(column(out / "predictions", "source").values()) == {f"{crawl}/a.jsonl"}
    assert (record_of(out)["files_read"], record_of(out)["files_reused"]) == (0, 31)
