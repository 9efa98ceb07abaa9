"""The processor that kernels are compiled for, and loading their machine code."""

import os
from contextlib import suppress
from typing import Any

from llvmlite import binding as llvm

from polycube.errors import PuzzleError

PATHS = ("avx512", "avx2", "portable")

_loaded: list[Any] = []  # machine code lives only as long as its engine


def _processor() -> tuple[str, str]:
    """Its name and features. As in numba, two variables can ask for an older one, so that tests reach every path."""
    name, features = os.environ.get("NUMBA_CPU_NAME"), os.environ.get("NUMBA_CPU_FEATURES")
    if features is None and name != "generic":
        with suppress(RuntimeError):  # LLVM cannot list them on every system
            features = llvm.get_host_cpu_features().flatten()
    return name or llvm.get_host_cpu_name(), features or ""


def _pick_path() -> str:
    """Every path is portable IR, so one that the processor lacks still runs, slowly. Tests rely on that."""
    features = FEATURES.split(",")
    fastest = "avx512" if "+avx512bw" in features else "avx2" if "+avx2" in features else "portable"
    path = os.environ.get("POLYCUBE_VECTORS") or fastest
    if path not in PATHS:
        raise PuzzleError(f"POLYCUBE_VECTORS is {path!r}. Unset it, or set it to one of {', '.join(PATHS)}.")
    return path


PROCESSOR, FEATURES = _processor()
PATH = _pick_path()
TARGET = (llvm.get_process_triple(), PROCESSOR, FEATURES, PATH)  # all that machine code depends on, but its source


def has(feature: str) -> bool:
    """May an x86 instruction be asked for by name?"""
    return PATH != "portable" and f"+{feature}" in FEATURES.split(",")


def target_machine() -> Any:
    """With the settings that numba gives its own code."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    relocation = "static" if target.name.startswith("x86") else "pic" if target.name.startswith("ppc") else "default"
    return target.create_target_machine(PROCESSOR, FEATURES, 3, relocation, "jitdefault", jit=True)


def load(data: bytes, symbol: str) -> int:
    """The address of a function in an object file."""
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(data))
    engine.finalize_object()
    _loaded.append(engine)
    return int(engine.get_function_address(symbol))
