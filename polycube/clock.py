"""The clock that time limits and reported times go by. It stands still while code is compiled or loaded."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_lock = threading.Lock()
_holders = 0  # how many pauses are open, in all threads
_paused_at = _paused_before = 0.0
_must_stop: ContextVar[Callable[[], bool] | None] = ContextVar("must_stop", default=None)


class CutShort(Exception):
    """Raised by `check_in` when the time is up or the user has asked to stop."""


def search_clock() -> float:
    """Seconds from some fixed moment, less those spent starting up."""
    with _lock:
        return (_paused_at if _holders else time.perf_counter()) - _paused_before


def pause() -> None:
    """Stop the clock until `resume`. Pauses may nest and overlap."""
    global _holders, _paused_at
    with _lock:
        if not _holders:
            _paused_at = time.perf_counter()
        _holders += 1


def resume() -> None:
    global _holders, _paused_before
    with _lock:
        _holders -= 1
        if not _holders:
            _paused_before += time.perf_counter() - _paused_at


@contextmanager
def starting_up() -> Iterator[None]:
    """Stop the clock for start-up work, such as importing an engine."""
    pause()
    try:
        yield
    finally:
        resume()


@contextmanager
def cut_short_when(must_stop: Callable[[], bool]) -> Iterator[None]:
    """For work that can be thrown away half done, such as planning: within the block, `check_in` may raise."""
    token = _must_stop.set(must_stop)
    try:
        yield
    finally:
        _must_stop.reset(token)


def check_in() -> None:
    """Call this in any loop that prepares a search and can take long, so that limits and Ctrl-C hold."""
    if (must_stop := _must_stop.get()) is not None and must_stop():
        raise CutShort
