"""The whole command `cube solve 3x4x5`, with its kernels compiled and without, and how much of it is the search."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time

REPEATS = 15


# As after `pip install`, Python's bytecode is kept.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


def timed(cache: str, *arguments: str) -> tuple[float, str]:
    start, command = time.perf_counter(), [sys.executable, "-m", "polycube", "solve", "3x4x5", *arguments]
    done = subprocess.run(
        command, check=True, capture_output=True, text=True, env=ENVIRONMENT | {"NUMBA_CACHE_DIR": cache}
    )
    return time.perf_counter() - start, done.stdout


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print(f"first run: {timed(folder)[0]:.1f} s")
        whole = statistics.median(timed(folder)[0] for _ in range(REPEATS))
        search = statistics.median(json.loads(timed(folder, "--json")[1])["seconds"] for _ in range(REPEATS))
    print(f"later runs: {whole:.2f} s, of which the search is {search:.2f}")
