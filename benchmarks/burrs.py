"""`cube solve FILE --buildable` on one thread, from the start of the search to the last verdict.

python benchmarks/burrs.py [--unit SECONDS] FILE.xmpuzzle ...
"""

import argparse
import json
import statistics
import subprocess
import sys
from typing import Any


def solve(file: str, *flags: str) -> dict[str, Any]:
    command = [sys.executable, "-m", "polycube", "solve", file, "--threads", "1", "--json", *flags]
    return dict(json.loads(subprocess.run(command, check=True, capture_output=True).stdout))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--unit", type=float, metavar="SECONDS", help="also give each time as a multiple of this")
    arguments = parser.parse_args()
    print("| puzzle | solutions | buildable | top level | counting, s | with verdicts, s |\n|---|---|---|---|---|---|")
    for file in arguments.files:
        counts = [solve(file) for _ in range(arguments.repeats)]
        runs = [solve(file, "--buildable") for _ in range(arguments.repeats)]
        counting, seconds = (statistics.median(run["seconds"] for run in these) for these in (counts, runs))
        facts = " | ".join(str(runs[0][key]) for key in ("puzzle", "distinct", "buildable", "top_level"))
        units = f" ({seconds / arguments.unit:.2f} units)" if arguments.unit else ""
        print(f"| {facts} | {counting:.2f} | {seconds:.2f}{units} |", flush=True)


if __name__ == "__main__":
    main()
