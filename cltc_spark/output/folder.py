"""An output folder: immutable runs, and one pointer to the current one.

DIR/runs/ID/       a run's tables, model, run.json and report
DIR/current        the pointer: a link to runs/ID or, without links, a file that holds that path
DIR/predictions    and so on: links through the pointer, or copies
DIR/blocks/        segmented text, for the next run
DIR/vectors/       the encoder's vectors, for the next run
DIR/leases/        who is at work
"""

import contextlib
import os
import re
import secrets
import shlex
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime

from cltc_spark.errors import OutputBusy, UserError
from cltc_spark.output.lease import Lease
from cltc_spark.output.record import RunRecord
from cltc_spark.stopping import stop_if_asked
from cltc_spark.storage import Storage, is_local, is_within
from cltc_spark.storage.base import UNFINISHED, Entry
from cltc_spark.storage.pointer import FORMS, MARKER, PUBLISHED, SEARCH, current_run

_RUN_ID = re.compile(r"\d{8}T\d{6}Z-[0-9a-f]{6}")
_HARMLESS = (".DS_Store", "lost+found")
_SPREADSHEET = re.compile(r".*\.(csv|tsv|ods|xls[xmb]?)", re.IGNORECASE | re.DOTALL)

CopyFiles = Callable[[Sequence[tuple[str, str]]], None]


def check_not_spreadsheet(storage: Storage, output: str) -> None:
    """Whoever names a spreadsheet as the output expects a file. A folder that has such a name already is accepted."""
    if _SPREADSHEET.fullmatch(output) and not ((entry := storage.of(output).stat(output)) and entry.is_folder):
        name = output.rpartition("/")[2]
        stem, suffix = name.rsplit(".", 1)
        folder, file = stem or "results", name if suffix.lower() in ("csv", "xlsx") else f"{stem}.xlsx"
        export = shlex.join(["cltc", "export", "--output", folder, "--to", file])
        raise UserError(
            f"--output {name} names a spreadsheet, but a job's results are a folder: "
            f"give the job --output {shlex.quote(folder)}, and then run `{export}`"
        )


def finished_run(storage: Storage, given: str) -> str:
    """The folder of the current run of the output that a user names."""
    output = storage.locate(given)
    check_not_spreadsheet(storage, output)
    folder = current_run(storage, output)
    if folder is None or storage.of(folder).stat(f"{folder}/run.json") is None:
        raise UserError(f"--output {given} holds no finished run: give the --output of an earlier job")
    return folder


class OutputFolder:
    def __init__(self, storage: Storage, path: str) -> None:
        check_not_spreadsheet(storage, path)
        self.path = path
        self.run_id = f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}-{secrets.token_hex(3)}"
        self.run = f"{path}/runs/{self.run_id}"
        self.blocks, self.vectors = f"{path}/blocks", f"{path}/vectors"
        self.previous_run: str | None = None
        self.previous: RunRecord | None = None
        self._pointed_at: str | None = None
        self.lease = Lease(storage, f"{path}/leases", self.run_id)
        self._storage, self._files = storage, storage.of(path)

    def holds(self, path: str) -> bool:
        return is_within(self._real(path), self._real(self.path))

    def check_apart_from(self, inputs: Sequence[str]) -> None:
        output = self._real(self.path)
        for path in inputs:
            real = self._real(path)
            if is_within(real, output) or is_within(output, real):
                raise UserError(f"--output {self.path} overlaps {path}, which the job reads: keep the two apart")

    @contextlib.contextmanager
    def claimed(self, job: str) -> Iterator[None]:
        """Holds the folder for one run. A run that fails leaves no result, and after a UserError no trace."""
        found = self._names_if_ours()
        created = self._missing_folders()
        if MARKER not in found:
            try:
                self._storage.write_bytes(f"{self.path}/{MARKER}", b"This folder is written by cltc-spark.\n")
            except (PermissionError, NotADirectoryError, FileExistsError) as error:
                raise UserError(f"--output {self.path} cannot be made ({error.strerror}): name another") from None
        self.lease.acquire()
        try:
            self._read_previous(job)
            self._drop_runs(keep=self.history)
            yield
        except BaseException as error:
            with contextlib.suppress(OSError):  # the next run clears up what this one cannot
                if current_run(self._storage, self.path) != self.run:
                    self._files.delete(self.run)
                if isinstance(error, UserError) and self.lease.is_held():
                    self._undo(found, created)
            raise
        finally:
            with contextlib.suppress(OSError):  # it expires by itself
                self.lease.release()

    @property
    def history(self) -> list[str]:
        """The ids of the published runs that may still be there, newest first."""
        return [self.previous.run, *self.previous.earlier_runs] if self.previous else []

    def publish(self, record: RunRecord, keep_runs: int, copy_files: CopyFiles) -> None:
        record.earlier_runs = self.history[: keep_runs - 1]
        record.save(self._storage, self.run)
        names = sorted((entry.name for entry in self._files.children(self.run)), key=lambda name: name == "run.json")
        names = [name for name in names if not name.startswith(UNFINISHED) and name != SEARCH]
        # The links lead nowhere until the pointer moves, so a first run also appears in one step.
        has_links = all(self._files.link(f"{self.path}/{name}", f"current/{name}") for name in names)
        self.lease.confirm()
        if current_run(self._storage, self.path) != self._pointed_at:
            raise OutputBusy("another run published to the output in the meantime, so this one did not")
        stop_if_asked()
        pointer, target = f"{self.path}/current", f"runs/{self.run_id}"
        if has_links:
            self._files.link(pointer, target)
        else:
            self._storage.write_bytes(pointer, target.encode())
            self._refresh_copies(names, copy_files)
        for name in {*PUBLISHED, *FORMS}.difference(names):  # an earlier run's, with other options
            self._files.delete(f"{self.path}/{name}")
        self._drop_runs(keep=[self.run_id, *record.earlier_runs])

    def was_edited(self, run: str, forms: Sequence[str]) -> bool:
        """Whether the user filled in one of the run's forms, such as review.csv, in place."""
        record, *found = (self._files.stat(f"{run}/{name}") for name in ("run.json", *forms))
        return any(form and record and form.modified > record.modified for form in found)

    def _real(self, path: str) -> str:
        return self._storage.of(path).real_path(path)

    def _names_if_ours(self) -> set[str]:
        entry = self._files.stat(self.path)
        if entry and not entry.is_folder:
            raise UserError(f"--output {self.path} is a file: name a new or empty folder")
        names = {child.name for child in self._files.children(self.path)}
        if MARKER not in names:
            foreign = [name for name in names if name not in _HARMLESS and not name.startswith(UNFINISHED)]
        elif current_run(self._storage, self.path) == f"{self.path}/current":
            raise UserError(f"--output {self.path} was copied without its links: copy it with cp -a, or name a new one")
        elif self._files.link_target(f"{self.path}/current"):
            ours = names & {*PUBLISHED, *FORMS, "current"}
            foreign = [name for name in ours if not self._files.link_target(f"{self.path}/{name}")]
        else:
            foreign = [name for name in FORMS if name in names and self._copy_was_edited(name)]
        if foreign:
            raise UserError(
                f"--output {self.path} holds {min(foreign)}, which cltc did not put there: "
                "move it away, or name a new or empty folder"
            )
        return names

    def _copy_was_edited(self, name: str) -> bool:
        def contents(folder: str) -> bytes | None:
            path = f"{folder}/{name}"
            return self._storage.read_bytes(path) if self._files.stat(path) else None

        return contents(self.path) not in [None, *(contents(run.path) for run in self._runs())]

    def _missing_folders(self) -> list[str]:
        """The output and, on a local disk, its parents, as far as they do not exist yet."""
        missing, path = [], self.path
        while self._files.stat(path) is None:
            missing.append(path)
            if not is_local(path):
                break
            path = os.path.dirname(path)
        return missing

    def _read_previous(self, job: str) -> None:
        self._pointed_at = current_run(self._storage, self.path)
        # A copy that left out the links has lost its pointer, but its runs are still the user's results.
        finished = (entry.path for entry in self._runs() if self._files.stat(f"{entry.path}/run.json"))
        self.previous_run = self._pointed_at or max(finished, default=None)
        if self.previous_run is None:
            return
        if self._files.stat(f"{self.previous_run}/run.json") is None:
            raise UserError(f"{self.path}/current leads to {self.previous_run}, which is gone: name a new --output")
        self.previous = RunRecord.load(self._storage, self.previous_run)
        if self.previous.job != job:
            raise UserError(
                f"--output {self.path} holds results of `{self.previous.job}`, which `{job}` would replace: "
                "name another folder"
            )

    def _undo(self, found: set[str], created: list[str]) -> None:
        for entry in self._files.children(self.blocks):
            if entry.name.startswith(self.run_id):
                self._files.delete(entry.path)
        if MARKER not in found:
            self.lease.release()
            for name in ("blocks", "vectors", "runs", "leases", MARKER):
                self._files.delete(f"{self.path}/{name}")
            for folder in created:
                if not self._files.children(folder):
                    self._files.delete(folder)

    def _refresh_copies(self, names: list[str], copy_files: CopyFiles) -> None:
        """Copies aside first, so that a table is never a mix of two runs' files."""
        staging = f"{self.path}/{UNFINISHED}{self.run_id}"
        entries = [entry for entry in self._files.children(self.run) if entry.name in names]
        paths = [file.path for top in entries for file in (self._files.children(top.path) if top.is_folder else [top])]
        paths = [path for path in paths if UNFINISHED not in path]  # of a killed or speculative task
        copy_files([(path, staging + path.removeprefix(self.run)) for path in paths])
        for name in reversed(names):  # run.json goes first and returns last, so it vouches for the others
            self._files.delete(f"{self.path}/{name}")
        for name in names:
            self._files.rename(f"{staging}/{name}", f"{self.path}/{name}")

    def _drop_runs(self, keep: list[str]) -> None:
        for entry in self._files.children(self.path):
            if entry.name.startswith(UNFINISHED):
                self._files.delete(entry.path)
        for entry in self._runs():
            if entry.name not in keep and not self._holds_users_work(entry.path):
                self._files.delete(entry.path)

    def _holds_users_work(self, run: str) -> bool:
        """Whether anything was added to a finished run, or changed in it."""
        if (record := self._files.stat(f"{run}/run.json")) is None:
            return False
        ours = {*PUBLISHED, *FORMS, SEARCH, *_HARMLESS}
        entries = [entry for entry in self._files.children(run) if not entry.name.startswith(UNFINISHED)]
        if any(entry.name not in ours for entry in entries):
            return True
        entries += [inner for entry in entries if entry.is_folder for inner in self._files.children(entry.path)]
        # A folder's time shows a file that was moved into it. An object store gives every folder the present time.
        timed = (entry for entry in entries if entry.name not in _HARMLESS and (is_local(run) or not entry.is_folder))
        return any(entry.modified > record.modified for entry in timed)

    def _runs(self) -> list[Entry]:
        return [entry for entry in self._files.children(f"{self.path}/runs") if _RUN_ID.fullmatch(entry.name)]
