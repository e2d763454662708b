"""Decides which stored blocks still serve, and divides the files that must be read among tasks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cltc_spark.ingest.input_files import InputFile
from cltc_spark.ingest.manifests import FileSplit, ReadConfig, TaskManifest
from cltc_spark.ingest.tasks import ReadTask, TrimTask, Unread
from cltc_spark.readers import formats

_FILE_COST = 4 << 10  # opening a file takes about as long as segmenting this many bytes
_LEAST_TASK_BYTES, _MOST_TASK_BYTES = 256 << 10, 32 << 20
_TASKS_PER_CORE = 4  # so that a slow task does not leave the other cores idle for long


@dataclass(frozen=True)
class Plan:
    reused: list[TaskManifest]
    tasks: list[ReadTask | TrimTask]
    files_read: int

    @property
    def relied_on(self) -> list[TaskManifest]:
        """The stored manifests whose blocks the run will read."""
        return [*self.reused, *(task.manifest for task in self.tasks if isinstance(task, TrimTask))]


def plan(config: ReadConfig, files: Sequence[InputFile], stored: Sequence[TaskManifest], cores: int) -> Plan:
    listed = {file.path: file for file in files}
    split_counts: dict[str, int] = {}  # a file that is partly stored must be split as it was then
    covered: set[tuple[str, int]] = set()

    def is_current(split: FileSplit) -> bool:
        file = listed.get(split.path)
        is_unchanged = file is not None and (file.size, file.version) == (split.size, split.version)
        return is_unchanged and split.cache_key == config.cache_key(split)

    def cover(split: FileSplit) -> bool:
        """False if another manifest already holds these records."""
        if split_counts.setdefault(split.path, split.splits) != split.splits or (split.path, split.split) in covered:
            return False
        covered.add((split.path, split.split))
        return True

    manifests = [manifest for manifest in stored if manifest.role == config.role]
    current = {one.name: [place for place, split in enumerate(one.splits) if is_current(split)] for one in manifests}
    reused: list[TaskManifest] = []
    tasks: list[ReadTask | TrimTask] = []
    # A run that died may have left a manifest beside its trimmed copy. The one with nothing to trim goes first.
    for manifest in sorted(manifests, key=lambda one: (len(current[one.name]) < len(one.splits), one.name)):
        wanted = [place for place in current[manifest.name] if cover(manifest.splits[place])]
        if len(wanted) == len(manifest.splits):
            reused.append(manifest)
        elif wanted:
            tasks.append(TrimTask(manifest, wanted))

    unread: list[Unread] = []
    for file in files:
        count = split_counts.get(file.path) or formats.split_count(
            file.path, file.size, cores, is_seekable=file.member is None
        )
        missing = (number for number in range(count) if (file.path, number) not in covered)
        unread += [Unread(file, number, count) for number in missing]
    tasks += (ReadTask(config, group) for group in _grouped(unread, cores))
    return Plan(reused, tasks, len({file.path for file, _, _ in unread}))


def _grouped(unread: list[Unread], cores: int) -> Iterator[list[Unread]]:
    """Small files together, in source order. A split of a large file is a task of its own."""
    costs = [_MOST_TASK_BYTES if splits > 1 else file.size + _FILE_COST for file, _, splits in unread]
    target = min(max(sum(costs) / (_TASKS_PER_CORE * cores), _LEAST_TASK_BYTES), _MOST_TASK_BYTES)
    start = total = 0
    for place, cost in enumerate(costs):
        if total and total + cost > target:
            yield unread[start:place]
            start, total = place, 0
        total += cost
    if total:
        yield unread[start:]
