"""What `cube solve` does with each solution: take it apart, filter it, and write it."""

import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from polycube.disassembly.moves import Outcome, VerdictCounts
from polycube.formats.solutions.reader import header_line, solution_line
from polycube.formats.solutions.writer import SolutionsWriter
from polycube.geometry.piece import Placement
from polycube.geometry.puzzle import Puzzle
from polycube.geometry.solution import Solution


class Building(NamedTuple):
    """The choices that go with --buildable."""

    positions: int
    only: Outcome | None
    by_level: bool
    threads: int | None
    show: int
    time_limit: float | None


class Judged(NamedTuple):
    solution: Solution
    level: int
    verdict: str


@dataclass
class Collector:
    puzzle: Puzzle
    symmetry: str
    output: Path | None
    resumable: bool
    building: Building | None
    stop: threading.Event

    def __post_init__(self) -> None:
        self.purpose = (
            f"output={self.output is not None} buildable={self.building and tuple(map(str, self.building[:3]))}"
        )
        self.census = VerdictCounts()
        self.best: list[Judged] = []  # those to show, with --buildable
        self._writer: SolutionsWriter | None = None

    def open(self, state: dict[str, Any] | None) -> None:
        if self.output is not None:
            header = header_line(self.puzzle, self.symmetry)
            self._writer = SolutionsWriter(self.output, header, self.resumable, state and state["output"])
        if state is not None:
            self.census = VerdictCounts(**state["census"])
            self.best = [Judged(self._restored(*solution), *verdict) for solution, *verdict in state["best"]]
        if self.building is not None and self.building.time_limit is not None:
            # One hard solution can outlast the limit, and the search looks at the clock only between batches.
            timer = threading.Timer(self.building.time_limit, self.stop.set)
            timer.daemon = True
            timer.start()

    def take(self, solutions: list[Solution]) -> int:
        if self.building is None:
            self._write([(solution, {}) for solution in solutions])
            return len(solutions)
        from polycube.disassembly.verdicts import verdicts

        positions, only, by_level, threads, show, _ = self.building
        judged = list(verdicts(solutions, threads, self.stop, positions=positions))
        for _, verdict in judged:
            self.census.add(verdict)
        wanted = [(solution, verdict) for solution, verdict in judged if only in (None, verdict.outcome)]
        ranked = sorted(wanted, key=lambda pair: -pair[1].level * by_level)[:show]
        self.best += [Judged(solution, verdict.level, str(verdict)) for solution, verdict in ranked]
        self.best = sorted(self.best, key=lambda one: -one.level * by_level)[:show]
        if self._writer is not None:
            self._write([(solution, verdict.fields()) for solution, verdict in wanted])
        return len(judged)

    def state(self) -> dict[str, Any]:
        best = [[(one.placements, one.number, one.category), level, verdict] for one, level, verdict in self.best]
        return {"output": self._writer and self._writer.state(), "census": self.census.fields(), "best": best}

    def finish(self, summary: dict[str, Any]) -> None:
        if self._writer is not None:
            self._writer.finish(summary, by_level=self.building is not None and self.building.by_level)

    def abandon(self) -> None:
        if self._writer is not None:
            self._writer.abandon()

    def _write(self, solutions: list[tuple[Solution, dict[str, Any]]]) -> None:
        if self._writer is not None:
            self._writer.write(solution_line(solution, extra) for solution, extra in solutions)

    def _restored(self, placements: list[Any], number: int, category: int | None) -> Solution:
        pieces = (Placement.of(name, map(tuple, cells), colours) for name, cells, colours in placements)
        return Solution(self.puzzle, tuple(pieces), number=number, category=category)
