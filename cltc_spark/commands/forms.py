"""The tables that a run writes for a person to fill in, when they come back as an option."""

import itertools
import os
import shlex

from cltc_spark.commands.runner import Run
from cltc_spark.errors import UserError
from cltc_spark.ingest.small_tables import SmallTable
from cltc_spark.storage import is_local


def given_form(job: Run, option: str, given: str, in_place: str | None = None) -> SmallTable:
    """Refuses a file in the output, unless it is named `in_place`: a form whose answers the next one repeats."""
    table = SmallTable.named(job.storage, option, given)
    if job.output.holds(table.file.path) and os.path.basename(table.file.path) != in_place:
        mend = _how_to_move(table, option, given)
        raise UserError(f"{option} {given} lies in --output, which each run replaces: {mend}")
    return table


def _how_to_move(table: SmallTable, option: str, given: str) -> str:
    if not is_local(table.file.path):
        return f"move it to another folder, and give that path to {option}"
    names = (f"{option.lstrip('-')}-{number}{os.path.splitext(given)[1]}" for number in itertools.count(1))
    free = next(name for name in names if not os.path.lexists(name))  # an earlier round's file must not be lost
    command = "cp" if os.path.islink(table.file.path) else "mv"  # a link that is moved leads nowhere
    return f"run `{command} {shlex.quote(given)} {free}`, and then give {option} {free}"
