import contextlib
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from cltc_spark.errors import OutputBusy, UserError
from cltc_spark.output.folder import OutputFolder
from cltc_spark.output.lease import EXPIRY_SECONDS
from cltc_spark.output.record import RunRecord
from cltc_spark.storage import Storage
from cltc_spark.storage.local import LocalFileSystem
from cltc_spark.storage.pointer import current_run

STORAGE = Storage()


def finish(folder, text):
    for name in ("predictions/part-0.parquet", "predictions/part-1.parquet", "rejects/part-0.parquet"):
        STORAGE.write_bytes(f"{folder.run}/{name}", text.encode())
    folder.publish(
        RunRecord(run=folder.run_id, job="classify"),
        1,
        lambda copies: [LocalFileSystem().copy(*copy) for copy in copies],
    )


def publish(path, text):
    folder = OutputFolder(STORAGE, str(path))
    with folder.claimed("classify"):
        finish(folder, text)


def contents(folder):
    return [path.read_text() for table in ("predictions", "rejects") for path in (folder / table).glob("*.parquet")]


def age(path):
    os.utime(path, (0, os.path.getmtime(path) - EXPIRY_SECONDS - 1))


def test_a_second_run_is_refused_while_one_is_at_work(tmp_path):
    first = OutputFolder(STORAGE, str(tmp_path))
    with first.claimed("classify"):
        with pytest.raises(OutputBusy, match=first.run_id):
            publish(tmp_path, "second")
        finish(first, "first")
    assert contents(tmp_path) == ["first"] * 3


def test_a_stalled_run_loses_its_lease_and_cannot_commit(tmp_path):
    stalled = OutputFolder(STORAGE, str(tmp_path))
    with pytest.raises(OutputBusy, match="took over"), stalled.claimed("classify"):
        age(stalled.lease.path)
        publish(tmp_path, "second")
        finish(stalled, "stalled")
    assert contents(tmp_path) == ["second"] * 3


def test_a_dead_run_blocks_only_if_it_may_be_alive_on_another_host(tmp_path):
    dying = """
import os, sys
from cltc_spark.output.folder import OutputFolder, Storage
with OutputFolder(Storage(), sys.argv[1]).claimed("classify"):
    os._exit(0)
"""
    subprocess.run([sys.executable, "-c", dying, tmp_path], check=True)
    [lease] = (tmp_path / "leases").iterdir()
    holder = json.loads(lease.read_text())
    publish(tmp_path, "at once")
    lease.write_text(json.dumps(holder | {"host": "elsewhere"}))
    with pytest.raises(OutputBusy):
        publish(tmp_path, "too soon")
    age(lease)
    publish(tmp_path, "later")
    assert contents(tmp_path) == ["later"] * 3


class Killed(BaseException):
    pass


@pytest.mark.parametrize("has_links", [True, False])
def test_dying_at_any_step_leaves_one_whole_result(tmp_path, monkeypatch, has_links):
    if not has_links:
        monkeypatch.setattr(LocalFileSystem, "link", lambda *_: False)
    seen = set()
    for steps in range(60):
        output, left = tmp_path / str(steps), [steps]
        publish(output, "old")

        def mortal(action, left=left):
            def act(*arguments):
                left[0] -= 1
                if left[0] < 0:
                    raise Killed
                return action(*arguments)

            return act

        with monkeypatch.context() as patch, contextlib.suppress(Killed):
            for name in ("write", "copy", "rename", "delete", "link"):
                patch.setattr(LocalFileSystem, name, mortal(getattr(LocalFileSystem, name)))
            publish(output, "new")
        found = contents(output / current_run(STORAGE, str(output)))
        assert found in (["old"] * 3, ["new"] * 3)
        assert contents(output) == found or not (has_links or len(set(contents(output))) > 1)
        seen.add(found[0])
        for lease in (output / "leases").iterdir():
            age(lease)
        publish(output, "next")
        assert contents(output) == ["next"] * 3 and len(list((output / "runs").iterdir())) == 1
    assert seen == {"old", "new"} and left[0] > 0


@pytest.mark.parametrize("name", ["glossary.csv", "review.csv"])
@pytest.mark.parametrize("has_links", [True, False])
def test_a_form_that_was_filled_in_where_it_lies_is_not_lost(tmp_path, monkeypatch, name, has_links):
    if not has_links:
        monkeypatch.setattr(LocalFileSystem, "link", lambda *_: False)
    for _ in range(2):  # one that is untouched is replaced
        folder = OutputFolder(STORAGE, str(tmp_path))
        with folder.claimed("classify"):
            STORAGE.write_bytes(f"{folder.run}/{name}", b"empty")
            finish(folder, "first")
    assert len(list((tmp_path / "runs").iterdir())) == 1
    age(tmp_path / "run.json")
    (tmp_path / name).write_text("filled in")
    if has_links:
        publish(tmp_path, "second")
    else:
        with pytest.raises(UserError, match=f"holds {name}"):
            publish(tmp_path, "second")
    assert (Path(folder.run if has_links else tmp_path) / name).read_text() == "filled in"
