"""Reasons not to replace good results with those of a broken input."""

from collections.abc import Mapping, Sequence

from cltc_spark.errors import SuspectInput
from cltc_spark.output.record import RunRecord
from cltc_spark.phrases import plural

FilesByPath = Mapping[str, Mapping[str, int]]  # role -> given path -> files

# Both are set by judgement.
_FEWEST_RECORDS = 30  # a change by fewer is no sign of damage, however small the input
_REJECT_JUMP = 0.25  # in the share of rejects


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


def check_documents(before: RunRecord, now: RunRecord) -> None:
    """Files can all be there, and yet be empty, zeroed or cut short."""
    roles = {
        "input": [(run.documents, run.input_rejected_by_reason) for run in (before, now)],
        "labelled": [(run.labelled, run.labelled_rejected_by_reason) for run in (before, now)],
    }
    mend = "so nothing was published: check that its files are whole, or pass --allow-shrink"
    for role, ((had, old_reasons), (has, reasons)) in roles.items():
        if not had or before.files.get(role, {}).keys().isdisjoint(now.files.get(role, ())):  # other paths may differ
            continue
        if 2 * has < had and had - has >= _FEWEST_RECORDS:
            raise SuspectInput(f"--{role} has {plural(has, 'document')}, and had {had:,} in the last run, {mend}")
        was_rejected, is_rejected = sum(old_reasons.values()), sum(reasons.values())
        old_share, share = was_rejected / (had + was_rejected), is_rejected / max(1, has + is_rejected)
        if share - old_share >= _REJECT_JUMP and is_rejected - was_rejected >= _FEWEST_RECORDS:
            reason = max(reasons, key=lambda reason: reasons[reason] - old_reasons.get(reason, 0))
            rejected = f"{share:.0%} of --{role} was rejected, mostly as `{reason}`"
            raise SuspectInput(f"{rejected}, against {old_share:.0%} in the last run, {mend}")


def check_damage(role: str, damaged: Sequence[str], files: int, most: float) -> None:
    if len(damaged) > most * files:
        raise SuspectInput(
            f"{len(damaged)} of {files} files in --{role} are cut short or corrupt, such as {damaged[0]}, so "
            f"nothing was published: replace them, or raise --max-damaged from {most} to use their whole records"
        )
