"""How kernels are declared and called.

numba takes longer to import than most searches take to run. So it runs only in a process of its own (`build`), which
turns a kernel into self-contained machine code. That is kept on disk (`cache`), and loaded with llvmlite alone.
"""

import ctypes
import struct
import threading
from collections.abc import Callable
from functools import update_wrapper
from typing import Any, TypeVar, cast

import numpy as np

from polycube.clock import starting_up

Function = TypeVar("Function", bound=Callable[..., Any])
Signature = tuple[Any, ...]  # of some arguments; see `_flatten`

# In a kernel, mixing unsigned and signed numbers gives a float, and each literal argument compiles a helper anew.
signed = cast(Callable[[Any], int], np.int64)

# The process that builds sets these before it imports a kernel. Elsewhere, a helper is just its Python function.
as_helper: Callable[[Any], Any] | None = None
as_instruction: Callable[..., Any] | None = None

_RETURNED = (0, -2)  # numba's statuses for a value and for None
_loading = threading.Lock()


def kernel(function: Function) -> Function:
    """Compile a function at the top of its module, for Python to call. It releases the GIL and cannot allocate.

    It takes arrays, numbers and tuples of those, named or not. It returns nothing or one number.
    """
    return cast(Function, update_wrapper(_Kernel(function.__module__, function.__name__), function))


def helper(function: Function) -> Function:
    """Compile a function that only kernels call, into its callers."""
    return function if as_helper is None else as_helper(function)


def bind(function: Callable[..., Any], *arguments: Any) -> Callable[..., Any]:
    """Like `functools.partial`, for a kernel that is called often: these arguments are looked through only once."""
    return _Bound(cast(_Kernel, function), arguments)


class _Kernel:
    def __init__(self, module: str, name: str) -> None:
        self._place = module, name
        self._entries: dict[Signature, tuple[Any, Any]] = {}

    def __call__(self, *arguments: Any) -> Any:
        words: list[int] = []
        return self.run(_flatten(arguments, words), words)

    def run(self, signature: Signature, words: list[int]) -> Any:
        entry, returns = self._entries.get(signature) or self._load(signature)
        result = (ctypes.c_uint64 * 2)()  # the value, and where numba would describe an exception
        at = ctypes.addressof(result)
        if entry(at, at + 8, struct.pack(f"{len(words)}q", *words)) not in _RETURNED:
            raise RuntimeError(f"The kernel {'.'.join(self._place)} raised an exception.")
        return returns and np.frombuffer(bytes(result), returns)[0].item()

    def _load(self, signature: Signature) -> tuple[Any, Any]:
        with starting_up(), _loading:
            if signature not in self._entries:
                from polycube.jit import cache, machine

                code = cache.machine_code(*self._place, signature)
                prototype = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_char_p)
                self._entries[signature] = prototype(machine.load(code.data, code.symbol)), code.returns
        return self._entries[signature]


class _Bound:
    def __init__(self, function: _Kernel, arguments: tuple[Any, ...]) -> None:
        self._kernel, self._arguments = function, arguments  # held, since the words only point at their arrays
        self._words: list[int] = []
        self._signature = _flatten(arguments, self._words)

    def __call__(self, *arguments: Any) -> Any:
        words = self._words.copy()
        return self._kernel.run(self._signature + _flatten(arguments, words), words)


def _flatten(values: tuple[Any, ...], words: list[int]) -> Signature:
    """Append the values to `words`, and return their types. `build` reads both back.

    An array is its address, shape and strides, and has the type ("array", dtype, axes, contiguous). A tuple is its
    members, and has the type ("tuple", field names, their types). A number is its bits, and has ("number", dtype).
    """
    types: list[Any] = []
    for value in values:
        if isinstance(value, np.ndarray):
            words.append(value.ctypes.data)
            words += value.shape
            words += value.strides
            types.append(("array", value.dtype.str, value.ndim, value.flags.c_contiguous))
        elif isinstance(value, tuple):
            types.append(("tuple", getattr(value, "_fields", ()), _flatten(value, words)))
        elif type(value) in (int, bool) and value < 1 << 63:
            words.append(value)
            types.append(("number", "int64" if type(value) is int else "bool"))
        else:
            number = np.asarray(value)
            words.append(int(number.view(f"i{number.itemsize}")))
            types.append(("number", number.dtype.name))
    return tuple(types)
