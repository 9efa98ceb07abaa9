"""The twelve cubes of Chen, Wang, Song and Bickel (2022), each with one empty cell. Exits 1 if a target is missed.

    python benchmarks/invent.py [--seconds 60] [--seed 1] [--keep FOLDER]
    python benchmarks/invent.py --beside PROGRAM [--seconds 2]

The second form compares designs a second, on one core, with a compiled program that takes SIDE PIECES HOLES SECONDS
SEED and reports "N designs tried".
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

# The levels in "Computational Design of High-level Interlocking Puzzles", by side and number of pieces.
PUBLISHED = {
    (side, parts): level
    for side, levels in {4: (8, 6, 8, 5), 5: (11, 16, 14, 13), 6: (15, 20, 27, 17)}.items()
    for parts, level in enumerate(levels, 3)
}
MORE_IN = 10
SLOWEST = 0.5  # of that program's speed


def cube(*words: object) -> dict[str, Any]:
    command = [sys.executable, "-m", "polycube", *map(str, words), "--json"]
    return dict(json.loads(subprocess.run(command, check=True, capture_output=True).stdout))


def invent(side: int, parts: int, seconds: float, seed: int, *more: object) -> dict[str, Any]:
    box = f"{side}x{side}x{side}"
    return cube("invent", box, "--parts", parts, "--holes", 1, "--time-limit", seconds, "--seed", seed, *more)


def levels(seconds: float, seed: int, threads: int, folder: Path) -> bool:
    print("| cube | pieces | published | found | designs a second |\n|---|---|---|---|---|")
    gains = []
    for (side, parts), published in PUBLISHED.items():
        file = folder / f"{side}x{side}x{side}-in-{parts}.toml"
        found = invent(side, parts, seconds, seed, "--threads", threads, "-o", file)
        solved = cube("solve", file, "--allow-holes", "--buildable")
        if (solved["complete"], solved["buildable"], solved["top_level"]) != (True, 1, found["level"]):
            sys.exit(f"The solver does not confirm {file}: {solved}")
        speed = found["tried"] / found["seconds"]
        print(f"| {side}x{side}x{side} | {parts} | {published} | {found['level']} | {speed:,.0f} |", flush=True)
        gains.append(found["level"] - published)
    reached, passed = sum(gain >= 0 for gain in gains), sum(gain > 0 for gain in gains)
    print(f"At least the published level in {reached} of {len(gains)}, and more in {passed}; the target is {MORE_IN}.")
    return reached == len(gains) and passed >= MORE_IN


def speeds(program: str, seconds: float, seed: int) -> bool:
    print("| cube | pieces | the program, a second | polycube | ratio |\n|---|---|---|---|---|")
    ratios = []
    for side, parts in PUBLISHED:
        command = [program, *map(str, (side, parts, 1, seconds, seed))]
        report = subprocess.run(command, check=True, capture_output=True, text=True).stderr
        theirs = int(re.findall(r"(\d+) designs tried", report)[0]) / seconds
        found = invent(side, parts, seconds, seed, "--threads", 1)
        ours = found["tried"] / found["seconds"]
        ratios.append(ours / theirs)
        print(f"| {side}x{side}x{side} | {parts} | {theirs:,.0f} | {ours:,.0f} | {ratios[-1]:.1f} |", flush=True)
    return min(ratios) >= SLOWEST


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, help="for each cube")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="where to leave the designs")
    parser.add_argument("--beside", metavar="PROGRAM")
    arguments = parser.parse_args()
    if arguments.beside:
        return int(not speeds(arguments.beside, arguments.seconds or 2, arguments.seed))
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        return int(not levels(arguments.seconds or 60, arguments.seed, arguments.threads, folder))


if __name__ == "__main__":
    sys.exit(main())
