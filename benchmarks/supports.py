"""How much support PrusaSlicer adds to a puzzle's plates, as they are and with --split.

    python benchmarks/supports.py [PUZZLE ...]

It needs `prusa-slicer` on the PATH, and fails if a split plate gets any support.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import polycube

SLICE = ["prusa-slicer", "--export-gcode", "--support-material", "--support-material-threshold", "40"]
BED = ["--bed-shape", "0x0,250x0,250x250,0x250"]  # its own default is smaller than our plates


def supports(puzzle: polycube.Puzzle, split: bool) -> int:
    """How many stretches of support the slicer prints, over all the plates."""
    with tempfile.TemporaryDirectory() as folder:
        gcode, total = Path(folder, "plate.gcode"), 0
        for path in polycube.export(puzzle, Path(folder, "plate.stl"), layout="plate", split=split):
            if path.suffix == ".stl":
                subprocess.run([*SLICE, *BED, "-o", gcode, path], check=True, capture_output=True)
                total += gcode.read_text().count("TYPE:Support material")
        return total


def main() -> int:
    puzzles = {name: polycube.load(name) for name in sys.argv[1:] or ["bedlam", "tetris"]}
    if not sys.argv[1:]:
        puzzles["pentacubes"] = polycube.load("5x5x6", pieces="pentacubes", allow_holes=True)
    failed = False
    for name, puzzle in puzzles.items():
        whole, split = supports(puzzle, False), supports(puzzle, True)
        print(f"{name}: {whole} whole, {split} split")
        failed |= split > 0
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
