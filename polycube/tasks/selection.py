"""Where solutions come from, and choosing among them."""

import heapq
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter
from pathlib import Path
from threading import Event
from typing import NamedTuple

from polycube import notices
from polycube.disassembly.moves import DEFAULT_POSITIONS, VerdictCounts
from polycube.errors import PuzzleError
from polycube.formats.solutions.reader import SolutionsFile, read_solutions
from polycube.geometry.checker import faults
from polycube.geometry.puzzle import Puzzle
from polycube.geometry.solution import Solution
from polycube.geometry.symmetry import Sameness
from polycube.solving.hinds import rules as hinds
from polycube.solving.impossibility.proofs import likely_cure, why_impossible


class NoSolution(PuzzleError):
    """The input was good, but there is nothing to show."""


@dataclass(frozen=True)
class Source:
    """The `stored` solutions or, if that is None, those that a search finds. `whole` is false if some are missing."""

    puzzle: Puzzle
    stored: Sequence[Solution] | SolutionsFile | None = None
    symmetry: Sameness = Sameness.ALL
    threads: int | None = None
    whole: bool = True

    def stream(self, stop: Event | None = None) -> Generator[Solution]:
        if self.stored is not None:
            yield from self.stored
        else:
            from polycube.solving.solve import solutions

            yield from solutions(self.puzzle, symmetry=self.symmetry, threads=self.threads, stop=stop)

    def count(self, stop: Event | None = None) -> int | None:
        """How many `stream` gives, or None if stopped first."""
        if self.stored is not None:
            return len(self.stored)
        from polycube.solving.solve import solve

        result = solve(self.puzzle, symmetry=self.symmetry, threads=self.threads, show=0, stop=stop)
        return result.distinct if result.complete else None

    def checked(self, solution: Solution) -> Solution:
        """A file may have been edited. Its lines are checked as they are used, since there may be millions."""
        if isinstance(self.stored, SolutionsFile) and (found := faults(solution)):
            raise PuzzleError(
                f"{self.stored.path}: solution {solution.number} is not valid. {found[0]} Write the file again."
            )
        return solution

    def no_solution(self) -> NoSolution:
        if self.stored is not None:
            return NoSolution(f"The file holds no solution of {self.puzzle.name}.")
        reason = why_impossible(self.puzzle) or "The search was exhaustive."
        return NoSolution(f"{self.puzzle.name} has no solution. {reason} {likely_cure(self.puzzle) or ''}".strip())


def listed(solutions: Sequence[Solution]) -> Source:
    return Source(solutions[0].puzzle, solutions)


def from_file(path: Path) -> Source:
    file = read_solutions(path)
    if file.summary is None:
        notices.warn(f"{path} was cut off, so it holds only some of the solutions.")
    return Source(file.puzzle, file, whole=bool(file.summary and file.summary["complete"]))


@dataclass(frozen=True)
class Selection:
    """Which solutions to keep. `by_level` keeps the buildable ones, with the highest level first."""

    category: int | None = None
    buildable: bool = False
    by_level: bool = False
    positions: int = DEFAULT_POSITIONS

    @property
    def needs_levels(self) -> bool:
        return self.buildable or self.by_level

    @property
    def narrows(self) -> bool:
        return self.needs_levels or self.category is not None

    @property
    def description(self) -> str:
        """Such as "buildable solutions in category 2"."""
        return "buildable " * self.needs_levels + "solutions" + f" in category {self.category}" * bool(self.category)

    def check(self, puzzle: Puzzle) -> None:
        if self.category is not None and not hinds.applies(puzzle):
            raise PuzzleError("Only the twelve pentominoes in 3x4x5 have Hinds's categories. Leave out --category.")
        if self.needs_levels:
            from polycube.disassembly.verdicts import require_solid

            require_solid(puzzle)

    def nothing_kept(self) -> NoSolution:
        return NoSolution(f"There are no {self.description}." + " Turning moves are not tried." * self.needs_levels)


EVERY = Selection()


class SolutionChoice(NamedTuple):
    """What a user asked for. With no `numbers`, that is the first of those `wanted`."""

    source: Source
    wanted: Selection = EVERY
    numbers: Sequence[int] | None = None


def choose(source: Source, numbers: Sequence[int] | None, wanted: Selection = EVERY) -> list[Solution]:
    """The solutions at these places, counted from 1, among those that the filter keeps."""
    wanted.check(source.puzzle)
    numbers = numbers or [1]
    last, places = max(numbers), set(numbers)
    if source.stored and not wanted.narrows:
        _check_range(last, len(source.stored), wanted)
        return [source.checked(source.stored[number - 1]) for number in numbers]
    chosen, seen = {}, 0
    with closing(_kept(source, wanted, last)) as kept:
        for seen, solution in zip(range(1, last + 1), kept, strict=False):
            if seen in places:
                chosen[seen] = solution
    if not seen:
        raise wanted.nothing_kept() if wanted.narrows and any(islice(source.stream(), 1)) else source.no_solution()
    _check_range(last, seen, wanted)
    return [source.checked(chosen[number]) for number in numbers]


def out_of_range(number: int, count: int, wanted: Selection = EVERY) -> PuzzleError:
    return PuzzleError(f"There is no solution {number}: the {wanted.description} run from 1 to {count}.")


def _check_range(number: int, count: int, wanted: Selection) -> None:
    if number > count:
        raise out_of_range(number, count, wanted)


def _kept(source: Source, wanted: Selection, most: int) -> Generator[Solution]:
    with closing(source.stream()) as stream:
        solutions: Iterable[Solution] = (one for one in stream if wanted.category in (None, one.category))
        if not wanted.needs_levels:
            yield from solutions
            return
        with closing(_levelled(map(source.checked, solutions), source.threads, wanted.positions)) as levelled:
            ordered = heapq.nlargest(most, levelled, itemgetter(1)) if wanted.by_level else levelled
            yield from (solution for solution, _ in ordered)


def _levelled(solutions: Iterable[Solution], threads: int | None, positions: int) -> Generator[tuple[Solution, int]]:
    from polycube.disassembly.verdicts import verdicts

    census = VerdictCounts()
    try:
        with closing(verdicts(solutions, threads, positions=positions)) as judged:
            for solution, verdict in judged:
                census.add(verdict)
                if verdict.buildable:
                    yield solution, verdict.level
    finally:
        if census.gave_up:
            notices.warn(f"Left out {census.gave_up} that may be buildable. Raise --position-limit to decide them.")
