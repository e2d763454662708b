"""Reasons not to replace good results with those of a broken input."""

from collections.abc import Mapping, Sequence

from cltc_spark.errors import SuspectInput

FilesByPath = Mapping[str, Mapping[str, int]]  # role -> given path -> files


def check_shrinkage(before: FilesByPath, now: FilesByPath) -> None:
    """Each path is checked as well as their sum, since one of several disks may be half mounted."""
    for role, paths in now.items():
        if not paths:  # only DataFrames, which have no files to count
            continue
        earlier = before.get(role, {})
        counts = [(f"--{role} {path}", earlier.get(path, 0), files) for path, files in paths.items()]
        for name, had, has in [*counts, (f"--{role}", sum(earlier.values()), sum(paths.values()))]:
            if 2 * has < had:
                raise SuspectInput(
                    f"{name} has {has} files, and had {had} in the last run, so nothing was changed: "
                    "check that it is all there, or pass --allow-shrink"
                )


def check_damage(role: str, damaged: Sequence[str], files: int, most: float) -> None:
    if len(damaged) > most * files:
        raise SuspectInput(
            f"{len(damaged)} of {files} files in --{role} are cut short or corrupt, such as {damaged[0]}, so "
            f"nothing was published: replace them, or raise --max-damaged from {most} to use their whole records"
        )
