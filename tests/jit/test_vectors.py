"""Each vector path is compiled in a process of its own, as the choice is made on import."""

import os
import platform
import subprocess
import sys
from pathlib import Path

import pytest

SEARCH = """
import hashlib, random
from cover_problems import brute_force, random_problem, search
from polycube.jit.machine import PATH
from polycube.cover.engines.filter.engine import FilterEngine
from polycube.library.loading import load_puzzle
from polycube.solving.translate import translate

for items in (9, 64, 65, 129):
    chance = random.Random(items)
    for problem in (random_problem(chance, items) for _ in range(20)):
        assert sorted(search(FilterEngine(problem), 5)[0]) == sorted(brute_force(problem))
results = [search(FilterEngine(translate(load_puzzle(name)).problem), 10**9) for name in ("3x20", "soma")]
print(PATH, [(len(rows), nodes) for rows, nodes in results], hashlib.sha256(repr(results).encode()).hexdigest())
"""

ASSEMBLY = """
from polycube.jit import build, machine

words, number = ["array", "<u8", 1, True], ["number", "int64"]
code, _ = build.optimised("jit.sample_kernels", "vector_step", [words, number, ["number", "uint64"]])
print(machine.target_machine().emit_assembly(code))
"""

LOOPS = """
from polycube.jit import build

build._skip_needless_work()  # as its process does; numba would vectorise every loop
for name in ("double_plainly", "double_in_vectors"):
    code, _ = build.optimised("jit.sample_kernels", name, [["array", "<u2", 1, True]])
    print(" x i16>" in str(code))
"""

ON_X86 = platform.machine().lower() in ("x86_64", "amd64")
OLD_PROCESSOR = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}


def run(script, **variables):
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[1]), **variables}
    done = subprocess.run([sys.executable, "-P", "-c", script], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def native():
    path, _, results = run(SEARCH).partition(" ")
    assert results.startswith("[(8, ") and "(11520, " in results
    return path, results


@pytest.mark.slow
@pytest.mark.parametrize("path", ["avx512", "avx2", "portable"])
def test_every_path_visits_the_same_nodes_in_the_same_order(path, native):
    """A path that this processor lacks is compiled from the same IR into instructions that it has."""
    variables = OLD_PROCESSOR if path == "portable" else {"POLYCUBE_VECTORS": path}
    assert run(SEARCH, **variables) == f"{path} {native[1]}"


@pytest.mark.slow
@pytest.mark.skipif(not ON_X86, reason="LLVM is asked for x86 instructions")
@pytest.mark.parametrize(
    "name, features, instruction",
    [
        ("skylake-avx512", "+avx2,+avx512f,+avx512bw,+avx512vl,+avx512dq", "vpcompressq"),
        ("haswell", "+avx,+avx2", "vperm"),
    ],
)
def test_the_path_is_picked_for_the_processor(name, features, instruction):
    assert instruction in run(ASSEMBLY, NUMBA_CPU_NAME=name, NUMBA_CPU_FEATURES=features)


@pytest.mark.slow
def test_loops_are_vectorised_only_in_a_kernel_that_asks():
    assert run(LOOPS).split() == ["False", "True"]
