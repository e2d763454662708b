"""Times the stages of a job, and shows how far each has got."""

import contextlib
import sys
import threading
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, cast

from tqdm import tqdm

if TYPE_CHECKING:
    from pyspark import SparkContext

_TERMINAL_SECONDS, _LOG_SECONDS = 0.5, 30

Count = Callable[[], tuple[int, int]]  # gives the work that is done, and all of it


class Progress:
    def __init__(self, *, quiet: bool) -> None:
        self.seconds: dict[str, float] = {}
        self.spark: SparkContext | None = None
        self._quiet = quiet

    @contextlib.contextmanager
    def stage(self, name: str, count: Count | None = None, unit: str = "tasks") -> Iterator[None]:
        """`count` is for work that is not Spark's tasks."""
        start, done = time.monotonic(), threading.Event()
        watcher = threading.Thread(target=self._watch, args=(name, count or self._tasks, unit, done), daemon=True)
        watcher.start()
        spark = self.spark
        if spark:  # names the stage's jobs in Spark's UI and event log
            before = spark.getLocalProperty("spark.job.description")
            spark.setJobDescription(name)
        try:
            yield
        finally:
            if spark:
                spark.setJobDescription(cast(str, before))
            done.set()
            watcher.join()
        spent = time.monotonic() - start
        self.seconds[name] = round(self.seconds.get(name, 0) + spent, 3)
        if not self._quiet:
            print(f"{name}: {spent:.1f} s", file=sys.stderr)

    def _watch(self, name: str, count: Count, unit: str, done: threading.Event) -> None:
        terminal = sys.stderr.isatty()
        layout = "{desc}: {bar:30} {n}/{total} {unit}, {elapsed}"
        with tqdm(
            desc=name, total=1, unit=unit, bar_format=layout, leave=False, disable=self._quiet or not terminal
        ) as bar:
            while not self._quiet and not done.wait(_TERMINAL_SECONDS if terminal else _LOG_SECONDS):
                bar.n, bar.total = count()
                if terminal:
                    bar.refresh()
                else:
                    print(f"{name}: {bar.n}/{bar.total} {unit}", file=sys.stderr)

    def _tasks(self) -> tuple[int, int]:
        tracker = self.spark.statusTracker() if self.spark else None
        stages = list(filter(None, map(tracker.getStageInfo, tracker.getActiveStageIds()))) if tracker else []
        return sum(stage.numCompletedTasks for stage in stages), max(1, sum(stage.numTasks for stage in stages))
