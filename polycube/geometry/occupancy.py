"""What lies on a board so far, indexed so that one more piece can be checked at once."""

from collections import Counter
from collections.abc import Iterable

from polycube.geometry.lattices.base import Cell, Lattice, Point
from polycube.geometry.piece import Placement


class Occupancy:
    def __init__(self, lattice: Lattice, placements: Iterable[Placement] = ()) -> None:
        self.lattice = lattice
        self.placements: list[Placement] = []
        self.occupant: dict[Cell, Placement] = {}
        self.uses: Counter[str] = Counter()
        self.straight_points: set[Point] = set()
        for placement in placements:
            self.add(placement)

    def add(self, placement: Placement) -> None:
        self.placements.append(placement)
        self.occupant.update(dict.fromkeys(placement.cells, placement))
        self.uses[placement.name] += 1
        self.straight_points |= self.lattice.straight_points(placement.cells)
