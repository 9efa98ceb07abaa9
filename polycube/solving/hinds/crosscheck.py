"""Finds the pentominoes' solutions of 3x4x5 by two routes, with every solution put through the checker."""

from collections import Counter
from dataclasses import dataclass, field, replace

from polycube.geometry.checker import faults
from polycube.geometry.piece import Placement
from polycube.geometry.puzzle import Puzzle
from polycube.geometry.solution import Solution
from polycube.solving.hinds import rules as hinds
from polycube.solving.solve import solutions


@dataclass
class Route:
    examined: int = 0
    categories: Counter[int] = field(default_factory=Counter)
    kept: set[tuple[Placement, ...]] = field(default_factory=set)
    faults: list[str] = field(default_factory=list)

    def add(self, solution: Solution, category: int | None) -> None:
        self.examined += 1
        self.faults += faults(solution)
        if category is not None:
            self.categories[category] += 1
            self.kept.add(solution.placements)


def by_rules(puzzle: Puzzle, engine: str = "auto", threads: int | None = None) -> Route:
    """Every solution with the I in one of its four places, using no symmetry; Hinds's rules pick among them."""
    route = Route()
    for place in hinds.I_PLACES.values():
        for found in solutions(replace(puzzle, placed=(place,)), symmetry="none", engine=engine, threads=threads):
            solution = Solution(puzzle, found.placements)
            route.add(solution, hinds.category(solution))
    return route


def by_symmetry(puzzle: Puzzle, engine: str = "auto", threads: int | None = None) -> Route:
    """One solution of each class, as for any puzzle. Its category is read from the I alone, with no rule applied."""
    route = Route()
    for solution in solutions(puzzle, engine=engine, threads=threads):
        _, y, z = next(placement for placement in solution.placements if placement.name == "I").cells[0]
        route.add(solution, 1 + (y in (1, 2)) + 2 * (z == 1))
    return route
