"""How every numba kernel is compiled and cached."""

import hashlib
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event

from polycube import notices

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, and without reference counts they compile and run faster.
KERNEL_OPTIONS: dict[str, Any] = {"nogil": True, "_nrt": False, "error_model": "numpy"}

# In a kernel, mixing unsigned and signed numbers gives a float, and each literal argument compiles a helper anew.
signed = cast(Callable[[Any], int], np.int64)


def kernel(function: Function, variant: str = "") -> Function:
    """Compile a function that Python calls, and keep it on disk. It releases the GIL and cannot allocate."""
    # numba's cache watches one file, so the name covers the neighbours that a kernel may inline.
    function.__qualname__ += f"_{variant}{_fingerprint(Path(function.__code__.co_filename).parent)}"
    try:
        return cast(Function, numba.njit(cache=True, **KERNEL_OPTIONS)(function))
    except RuntimeError:  # no folder is writable
        _announcer.outlook = "No folder can keep the result: set NUMBA_CACHE_DIR to one that you can write to."
        return cast(Function, numba.njit(**KERNEL_OPTIONS)(function))


def helper(function: Function) -> Function:
    """Compile a function that only kernels call, into its callers."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True}
    return cast(Function, numba.njit(**options, **KERNEL_OPTIONS)(function))


@cache
def _fingerprint(folder: Path) -> str:
    sources = (path.read_bytes() for path in sorted(folder.glob("*.py")))
    return hashlib.sha256(b"".join(text for text in sources if b"numba" in text or b"compiling" in text)).hexdigest()[
        :8
    ]


def search_clock() -> float:
    """A clock in seconds that stands still while kernels are compiled or loaded from disk."""
    return time.perf_counter() - _stopwatch.seconds()


@contextmanager
def starting_up() -> Iterator[None]:
    """Stop that clock for other start-up work too, such as importing an engine."""
    _stopwatch.on_start(None)
    try:
        yield
    finally:
        _stopwatch.on_end(None)


class _Stopwatch(event.Listener):
    """numba holds its compiler lock for both, and takes it again in nested calls."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holders, self._since, self._total = 0, 0.0, 0.0

    def seconds(self) -> float:
        with self._lock:
            return self._total + (time.perf_counter() - self._since if self._holders else 0.0)

    def on_start(self, _: Any) -> None:
        with self._lock:
            self._since = self._since if self._holders else time.perf_counter()
            self._holders += 1

    def on_end(self, _: Any) -> None:
        with self._lock:
            self._holders -= 1
            self._total += 0.0 if self._holders else time.perf_counter() - self._since


class _Announcer(event.Listener):
    announced = False
    outlook = "Later runs start at once."

    def on_start(self, _: Any) -> None:
        if not self.announced:
            self.announced = True
            notices.tell(f"Compiling the search for this processor. {self.outlook}")

    def on_end(self, _: Any) -> None:
        pass


_stopwatch, _announcer = _Stopwatch(), _Announcer()
event.register("numba:compiler_lock", _stopwatch)
event.register("numba:compile", _announcer)
