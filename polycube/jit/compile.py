"""How every numba kernel is compiled and cached."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event

from polycube import clock, notices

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
    return hashlib.sha256(
        b"".join(text for text in sources if b"numba" in text or b"polycube.jit" in text)
    ).hexdigest()[:8]


class _Stopwatch(event.Listener):
    """numba holds its compiler lock while it compiles or loads a kernel."""

    def on_start(self, _: Any) -> None:
        clock.pause()

    def on_end(self, _: Any) -> None:
        clock.resume()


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
