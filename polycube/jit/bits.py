"""Single machine instructions that numba does not offer, and the choice of vector path."""

import os
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from polycube.errors import PuzzleError

I1, I8, I32, I64 = (ir.IntType(bits) for bits in (1, 8, 32, 64))
NONE, ONE, ALL = np.uint64(0), np.uint64(1), ~np.uint64(0)
PATHS = ("avx512", "avx2", "portable")

# What numba compiles for, which NUMBA_CPU_NAME and NUMBA_CPU_FEATURES can set to an older processor.
_FEATURES = set(cpu_target.target_context.codegen().magic_tuple()[2].split(","))


def _pick_path() -> str:
    """Every path is portable IR, so one that the processor lacks still runs, slowly. Tests rely on that."""
    fastest = "avx512" if "+avx512bw" in _FEATURES else "avx2" if "+avx2" in _FEATURES else "portable"
    path = os.environ.get("POLYCUBE_VECTORS") or fastest
    if path not in PATHS:
        raise PuzzleError(f"POLYCUBE_VECTORS is {path!r}. Unset it, or set it to one of {', '.join(PATHS)}.")
    return path


PATH = _pick_path()


def has(feature: str) -> bool:
    """May an x86 instruction be asked for by name?"""
    return PATH != "portable" and f"+{feature}" in _FEATURES


def instruction(returns: types.Type, *takes: types.Type) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Turn `emit(builder, *values)` into a function for kernels. A leading array arrives as a pointer to its data."""

    def wrap(emit: Callable[..., Any]) -> Callable[..., Any]:
        def generate(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> Any:
            values = list(arguments)
            if isinstance(takes[0], types.Array):
                values[0] = context.make_array(takes[0])(context, builder, values[0]).data
            result = emit(builder, *values)
            if isinstance(result, tuple):
                return context.make_tuple(builder, returns, result)
            return context.get_dummy_value() if result is None else result

        # numba reads an intrinsic's arity from its signature.
        typed = (returns(*takes), generate)
        by_arity: list[Callable[..., Any]] = [
            lambda _, a: typed,
            lambda _, a, b: typed,
            lambda _, a, b, c: typed,
            lambda _, a, b, c, d: typed,
            lambda _, a, b, c, d, e: typed,
            lambda _, a, b, c, d, e, f: typed,
        ]
        typer = by_arity[len(takes) - 1]
        typer.__name__ = emit.__name__
        return intrinsic(typer)

    return wrap


def call(builder: ir.IRBuilder, name: str, returns: ir.Type, *arguments: ir.Value) -> ir.Value:
    signature = ir.FunctionType(returns, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


WORDS, WORD, INDEX = types.uint64[::1], types.uint64, types.int64


@instruction(INDEX, WORD)
def lowest_bit(builder: ir.IRBuilder, word: ir.Value) -> ir.Value:
    return builder.cttz(word, I1(0))


@instruction(INDEX, WORD)
def count_bits(builder: ir.IRBuilder, word: ir.Value) -> ir.Value:
    return builder.ctpop(word)


@instruction(WORD, WORD, WORD)
def gather_bits(builder: ir.IRBuilder, word: ir.Value, mask: ir.Value) -> ir.Value:
    """The bits of `word` that lie under `mask`, packed to the low end."""
    if has("bmi2"):
        return call(builder, "llvm.x86.bmi.pext.64", I64, word, mask)
    rest = cgutils.alloca_once_value(builder, builder.and_(word, mask))
    packed = cgutils.alloca_once_value(builder, I64(0))
    with cgutils.for_range(builder, builder.ctpop(builder.load(rest))):
        bits = builder.load(rest)
        lower = builder.sub(bits, I64(1))
        rank = builder.ctpop(builder.and_(mask, builder.and_(lower, builder.not_(bits))))
        builder.store(builder.or_(builder.load(packed), builder.shl(I64(1), rank)), packed)
        builder.store(builder.and_(bits, lower), rest)
    return builder.load(packed)


@instruction(WORD, WORDS, INDEX)
def load(builder: ir.IRBuilder, words: ir.Value, index: ir.Value) -> ir.Value:
    """`words[index]` without the test for a negative index."""
    return builder.load(builder.gep(words, [index]))


@instruction(types.void, WORDS, INDEX)
def prefetch(builder: ir.IRBuilder, words: ir.Value, index: ir.Value) -> None:
    address = builder.bitcast(builder.gep(words, [index]), I8.as_pointer())
    call(builder, "llvm.prefetch.p0", ir.VoidType(), address, I32(0), I32(3), I32(1))


@instruction(types.boolean, WORDS, INDEX, WORD, WORD)
def swap_if_equal(builder: ir.IRBuilder, words: ir.Value, index: ir.Value, old: ir.Value, new: ir.Value) -> ir.Value:
    """Atomically replace `old` with `new`, and say whether it was there."""
    return builder.extract_value(builder.cmpxchg(builder.gep(words, [index]), old, new, "acquire", "monotonic"), 1)


@instruction(types.void, WORDS, INDEX, WORD)
def release(builder: ir.IRBuilder, words: ir.Value, index: ir.Value, word: ir.Value) -> None:
    """Store a word so that other threads see every earlier write first."""
    builder.store_atomic(word, builder.gep(words, [index]), "release", 8)
