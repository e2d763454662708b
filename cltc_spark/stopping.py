"""SIGINT and SIGTERM, as a KeyboardInterrupt that unwinds the job, so that the output is freed.

Python drops an exception that is raised within a finaliser, and Py4J has one for each Java object. So a signal is also
remembered, and raised again until the job unwinds.
"""

import contextlib
import logging
import signal
import sys
from collections.abc import Iterator

_REPEAT_SECONDS = 0.2
_statuses: list[int] = []  # the exit status for each signal that has come


@contextlib.contextmanager
def stoppable() -> Iterator[None]:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _on_signal)
    try:
        yield
    finally:
        if _statuses:
            _statuses.clear()
            signal.setitimer(signal.ITIMER_REAL, 0)


def stop_if_asked() -> None:
    if _statuses:
        raise KeyboardInterrupt(_statuses[0])  # Py4J drops a call only for this exception


def interruption(error: BaseException | None) -> BaseException | None:
    """A scheduler may stop the JVM too, and then clearing up fails with an error of its own."""
    while error is not None and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    return error


def _on_signal(number: int, _: object) -> None:
    logging.disable()  # Py4J logs the call that it drops
    sys.unraisablehook = lambda _: None
    _statuses.append(128 + number)
    signal.signal(signal.SIGALRM, _on_timer)
    signal.setitimer(signal.ITIMER_REAL, _REPEAT_SECONDS, _REPEAT_SECONDS)
    stop_if_asked()


def _on_timer(*_: object) -> None:
    if not interruption(sys.exception()):  # or the job is clearing up, and must be left to finish that
        stop_if_asked()
