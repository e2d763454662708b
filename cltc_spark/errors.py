"""The kinds of expected failure."""


class UserError(ValueError):
    """A mistake that the user can mend. Its message is one line that names the cause and the mend."""


class BadRecord(Exception):
    """One record cannot be used. Its message is the reason that goes to `rejects`."""


class SuspectInput(RuntimeError):
    """The input looks damaged or half missing, so the last results stay in place."""


class OutputBusy(RuntimeError):
    """Another run holds the output folder."""


def check_format(what: str, found: int, supported: int) -> None:
    if found > supported:
        raise UserError(
            f"{what} has format version {found}, and this release reads up to version {supported}: upgrade cltc-spark"
        )
