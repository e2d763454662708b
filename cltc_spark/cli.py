"""The `cltc` command. It imports nothing heavy until the options are known to be right."""

import argparse
import importlib
import os
import re
import sys
import traceback
from collections.abc import Sequence
from dataclasses import MISSING, Field, fields
from typing import Any, NoReturn

from cltc_spark import __version__
from cltc_spark.errors import OutputBusy, SuspectInput, UserError
from cltc_spark.phrases import printable
from cltc_spark.settings import JOBS, Options, flag
from cltc_spark.stopping import interruption, stoppable

_EXIT_STATUS: dict[type, int] = {UserError: 2, SuspectInput: 3, OutputBusy: 75}  # 75 is EX_TEMPFAIL: try again later


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message} (see `{self.prog} --help`)")


def main(words: Sequence[str] | None = None) -> int:
    options = None
    try:
        job, options = parse(sys.argv[1:] if words is None else words)
        with stoppable():
            importlib.import_module(f"cltc_spark.commands.{job}").run(options)
    except (Exception, KeyboardInterrupt) as error:
        if stop := interruption(error):
            return int(stop.args[0]) if stop.args else 130
        if isinstance(error, PermissionError) and error.filename:
            error = UserError(f"{error.filename} may not be used ({error.strerror}): check permissions and credentials")
        status = next((number for kind, number in _EXIT_STATUS.items() if isinstance(error, kind)), 1)
        if status == 1 and getattr(options, "verbose", False):
            print(*map(printable, traceback.format_exc().split("\n")), sep="\n", file=sys.stderr)
            return status
        cause = str(error) if status > 1 else f"{_root_cause(error)} (--verbose shows more)"
        print(f"cltc: error: {printable(cause)}", file=sys.stderr)
        return status
    return 0


def parse(words: Sequence[str]) -> tuple[str, Options]:
    parser = _Parser(prog="cltc", description="Classify and cluster text across languages.", allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"cltc {__version__}")
    commands = parser.add_subparsers(dest="job", required=True, metavar="COMMAND")
    for name, kind in JOBS.items():
        command = commands.add_parser(name, help=kind.__doc__, description=kind.__doc__, allow_abbrev=False)
        required, optional = command.add_argument_group("required"), command.add_argument_group("optional")
        for setting in sorted(fields(kind), key=lambda setting: setting.name.endswith("_column")):
            _add_option(required if setting.default is MISSING else optional, setting)
    about = "Run the job that a TOML settings file describes."
    commands.add_parser("run", help=about, description=about).add_argument("settings", metavar="FILE")
    values = vars(parser.parse_args(words))
    job = values.pop("job")
    if job == "run":
        from cltc_spark.commands.settings_file import read_settings

        return read_settings(values["settings"])
    return job, JOBS[job].from_mapping(values)


def _add_option(group: Any, setting: Field[Any]) -> None:
    rules = setting.metadata
    keywords = {"help": rules["about"], "default": argparse.SUPPRESS, "required": setting.default is MISSING}
    if rules["kind"] is bool:
        keywords["action"] = "store_true"
    else:
        shown = None if "choices" in rules else rules.get("shown", "N")
        keywords |= {"type": rules["kind"], "choices": rules.get("choices"), "metavar": shown}
        if rules.get("many"):
            keywords |= {"action": "extend", "nargs": "+"}
        if setting.default not in (None, (), MISSING):
            default = " ".join(map(str, setting.default)) if rules.get("many") else setting.default
            keywords["help"] += f" (default: {default})"
    group.add_argument(flag(setting.name), **keywords)


def _root_cause(error: BaseException) -> str:
    """Spark wraps a task's exception in pages of Java and Python traceback."""
    if isinstance(error, OSError) and error.errno:
        return f"{os.strerror(error.errno)}: {error.filename or 'while reading or writing a file'}"
    causes = re.findall(r"^(?:Caused by: |: )?([\w.]*(?:Error|Exception)\b.*)$", str(error), re.MULTILINE)
    in_python = [cause for cause in causes if not cause.startswith(("org.", "java."))]
    return str((in_python or causes or [f"{type(error).__name__}: {error}"])[-1])[:500]
