"""Remarks for the user from code that must not print. The command line shows them on standard error."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

log = logging.getLogger("polycube")
_silent = ContextVar("silent", default=False)


def tell(message: str) -> None:
    if not _silent.get():
        log.info(message)


def warn(message: str) -> None:
    if not _silent.get():
        log.warning(message)


@contextmanager
def silenced() -> Iterator[None]:
    """Drop this thread's remarks, while trying something that the user did not ask for."""
    token = _silent.set(True)
    try:
        yield
    finally:
        _silent.reset(token)
