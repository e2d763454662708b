"""One run at a time on an output folder.

Object stores cannot create a file only if it is absent. So each run writes a file of its own and then looks for
others: of two runs that start together, at least one sees the other.
"""

import contextlib
import os
import random
import socket
import threading
import time

import psutil

from cltc_spark.errors import OutputBusy
from cltc_spark.storage import Storage
from cltc_spark.storage.base import Entry

RENEW_SECONDS = 10
EXPIRY_SECONDS = 120
_ATTEMPTS = 3


class Lease:
    def __init__(self, storage: Storage, folder: str, run_id: str) -> None:
        self.path = f"{folder}/{run_id}.json"
        self._storage, self._folder, self._files = storage, folder, storage.of(folder)
        self._released = threading.Event()
        self._renewing = threading.Thread(target=self._renew, daemon=True)

    def acquire(self) -> None:
        for _ in range(_ATTEMPTS):
            self._write()
            holder = self._rival()
            if holder is None:
                self._renewing.start()
                return
            self._files.delete(self.path)
            time.sleep(random.uniform(0, 0.3))  # so that one of two simultaneous runs wins
        raise OutputBusy(
            f"run {holder} is at work on {self._folder.rpartition('/')[0]}: wait for it to end "
            f"(a dead run's claim expires in {EXPIRY_SECONDS} seconds)"
        )

    def is_held(self) -> bool:
        return self._files.stat(self.path) is not None

    def confirm(self) -> None:
        """Renews the lease, or raises if another run took it over while this one stood still."""
        if self.is_held():
            self._write()
            if self._rival() is None:
                return
        raise OutputBusy("another run took over the output while this one was stalled, so nothing was published")

    def release(self) -> None:
        self._released.set()
        if self._renewing.is_alive():
            self._renewing.join()
        self._files.delete(self.path)

    def _write(self) -> None:
        process = psutil.Process()
        self._storage.write_json(self.path, {"host": _host(), "pid": process.pid, "started": process.create_time()})

    def _renew(self) -> None:
        while not self._released.wait(RENEW_SECONDS):
            with contextlib.suppress(OSError):  # the commit finds out whether it mattered
                if not self.is_held():
                    return
                self._write()

    def _rival(self) -> str | None:
        """The id of another live run. Dead runs' leases are removed."""
        leases = [entry for entry in self._files.children(self._folder) if entry.name[0] != "."]
        now = max(entry.modified for entry in leases)  # the file system's clock, as this run has just written
        for entry in leases:
            if entry.path != self.path:
                if now - entry.modified < EXPIRY_SECONDS and not self._has_ended(entry):
                    return entry.name.removesuffix(".json")
                self._files.delete(entry.path)
        return None

    def _has_ended(self, lease: Entry) -> bool:
        try:
            holder = self._storage.read_json(lease.path)
            if holder["host"] != _host():
                return False
            process = psutil.Process(holder["pid"])
            return bool(process.status() == psutil.STATUS_ZOMBIE or abs(process.create_time() - holder["started"]) > 60)
        except psutil.NoSuchProcess:
            return True
        except OSError:
            return self._files.stat(lease.path) is None


def _host() -> str:
    """Process ids can be compared only within one host and, for containers, one namespace."""
    namespace = "/proc/self/ns/pid"
    return f"{socket.gethostname()} {os.readlink(namespace) if os.path.exists(namespace) else ''}"
