"""What the public functions accept, and how it is checked."""

from pathlib import Path
from typing import Literal

from polycube.errors import PuzzleError
from polycube.geometry.puzzle import Puzzle
from polycube.library.loading import load_puzzle

PuzzleLike = Puzzle | str | Path
SymmetryName = Literal["all", "rotations", "none"]


def as_puzzle(puzzle: Puzzle | str | Path) -> Puzzle:
    if isinstance(puzzle, str | Path):
        return load_puzzle(puzzle)
    if not isinstance(puzzle, Puzzle):
        raise PuzzleError(f"A {type(puzzle).__name__} is not a puzzle. Make one with make_puzzle or load.")
    return puzzle
