"""Checks a solutions file for invalid, repeated and missing lines."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from polycube.errors import PuzzleError
from polycube.formats.solutions.reader import SolutionsFile
from polycube.geometry.checker import faults
from polycube.geometry.solution import Solution
from polycube.geometry.symmetry import Sameness, Symmetry, symmetries
from polycube.solving.hinds import rules as hinds
from polycube.solving.solve import solve

_MOST_KEPT = 20


@dataclass
class Audit:
    """`problems` holds the first few sentences, and `counts` how many there were of each kind."""

    classes: int = 0  # valid solutions, not counting repeats
    expected: int | None = None  # the distinct count, found again by a search
    counts: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)

    def report(self, kind: str, problem: str, times: int = 1) -> None:
        if self.counts[kind] < _MOST_KEPT:
            self.problems.append(problem)
        self.counts[kind] += times


def audit(file: SolutionsFile, engine: str = "auto", threads: int | None = None) -> Audit:
    found = Audit()
    numbers = _check_lines(file, found)
    summary = file.summary
    if summary is None:
        found.report("cut off", "The summary line is missing, so the file was cut off.")
    elif not summary["complete"] or "only" in summary:
        _check_partial(summary, numbers, found)
    else:
        result = solve(file.puzzle, symmetry=file.symmetry, engine=engine, threads=threads, show=0)
        found.expected = result.distinct
        if (lacking := result.distinct - found.classes) > 0:
            problem = f"The puzzle has {result.distinct:,} distinct solutions, and the file lacks {lacking:,}."
            found.report("missing", problem + _first_gap(numbers, result.distinct), lacking)
        elif lacking:
            found.report("wrong", f"The file has {found.classes:,} distinct solutions, but a search finds fewer.")
        for key, value in result.summary().items():
            if key in ("distinct", "total", "categories") and summary.get(key) != value:
                found.report("wrong", f"The summary gives {key} as {summary.get(key)}, but a search finds {value}.")
    return found


def _check_partial(summary: dict[str, Any], numbers: set[int], found: Audit) -> None:
    """A file that was stopped early, or keeps one outcome of --buildable, says how many lines it should have."""
    keys: list[str] = [key for key in ("buildable", "locked", "gave_up") if key in summary] or ["distinct"]
    if "only" in summary:
        keys = [str(summary["only"]).replace("-", "_")]
    claimed = sum(count for key in keys if isinstance(count := summary.get(key), int))
    if claimed > found.classes:
        problem = f"The summary counts {claimed:,} solutions, and the file lacks {claimed - found.classes:,}."
        gap = "" if "only" in summary else _first_gap(numbers, claimed)
        found.report("missing", problem + gap, claimed - found.classes)


def _first_gap(numbers: set[int], last: int) -> str:
    gap = next((number for number in range(1, last + 1) if number not in numbers), None)
    return f" Number {gap:,} is the first not there." if gap else ""


def _check_lines(file: SolutionsFile, found: Audit) -> set[int]:
    """Returns the numbers of the good solutions."""
    group = symmetries(file.puzzle, file.symmetry)
    categorised = file.symmetry is Sameness.ALL and hinds.applies(file.puzzle)
    first_lines: dict[bytes, int] = {}
    numbers = set()
    for index, line in enumerate(file.line_numbers):
        try:
            solution = file[index]
        except PuzzleError:
            found.report("invalid", f"Line {line} cannot be read as a solution.")
            continue
        if wrong := faults(solution):
            found.report("invalid", f"Line {line} is invalid. {wrong[0]}")
        elif (first := first_lines.setdefault(_class_of(solution, group), line)) != line:
            found.report("repeated", f"Line {line} repeats line {first}, or is the same turned or reflected.")
        else:
            numbers.add(solution.number or 0)
            if categorised and (solution.category is None or hinds.category(solution) != solution.category):
                found.report("invalid", f"Line {line} is not in Hinds's orientation, or gives the wrong category.")
    found.classes = len(first_lines)
    return numbers


def _class_of(solution: Solution, group: list[Symmetry]) -> bytes:
    """A digest that a solution shares with its images alone."""
    images = (symmetry.image(solution.placements) for symmetry in group)
    least = min(image for image in images if image is not None)
    return hashlib.blake2b(repr(least).encode(), digest_size=16).digest()
