"""Counting and listing the solutions of a puzzle."""

from collections.abc import Generator
from pathlib import Path

from polycube.api.arguments import SymmetryName, as_puzzle
from polycube.geometry.puzzle import Puzzle
from polycube.geometry.solution import Solution
from polycube.solving import solve as search
from polycube.solving.solve import Result


def solve(
    puzzle: Puzzle | str | Path,
    *,
    symmetry: SymmetryName = "all",
    show: int = 1,
    limit: int | None = None,
    time_limit: float | None = None,
    engine: str = "auto",
    threads: int | None = None,
) -> Result:
    """Count the solutions and keep the first `show`. The result says whether a limit cut the count short."""
    return search.solve(
        as_puzzle(puzzle),
        symmetry=symmetry,
        show=show,
        limit=limit,
        time_limit=time_limit,
        engine=engine,
        threads=threads,
    )


def count(puzzle: Puzzle | str | Path, *, symmetry: SymmetryName = "all") -> int:
    """The number of distinct solutions."""
    return solve(puzzle, symmetry=symmetry, show=0).distinct


def solutions(
    puzzle: Puzzle | str | Path, *, symmetry: SymmetryName = "all", engine: str = "auto", threads: int | None = None
) -> Generator[Solution, None, None]:
    """The distinct solutions in a fixed order, found as they are asked for."""
    return search.solutions(as_puzzle(puzzle), symmetry=symmetry, engine=engine, threads=threads)
