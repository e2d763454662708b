"""The two kinds of expected failure."""


class UserError(ValueError):
    """A mistake that the user can mend. Its message is one line that names the cause and the mend."""


class BadRecord(Exception):
    """One record cannot be used. Its message is the reason that goes to `rejects`."""
