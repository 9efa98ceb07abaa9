"""Whether stick pieces cross only where one of them has a gap."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from polycube.geometry.lattices.base import Point
from polycube.geometry.piece import Piece, Placement


def cross_legally(placements: Sequence[Placement], pieces: Mapping[str, Piece]) -> bool:
    return gap_points(placements, pieces) is not None


def gap_points(placements: Sequence[Placement], pieces: Mapping[str, Piece]) -> list[list[Point]] | None:
    """Give each crossing a gap in one of its two pieces: where each piece's gaps lie, or None if they are too few."""
    through: dict[Point, list[int]] = defaultdict(list)
    for index, placement in enumerate(placements):
        for point in pieces[placement.name].lattice.straight_points(placement.cells):
            through[point].append(index)
    gaps = [pieces[placement.name].gaps for placement in placements]
    taken: list[list[Point]] = [[] for _ in placements]

    def give_gap(point: Point, asked: set[int]) -> bool:
        for index in through[point]:
            if index in asked:
                continue
            asked.add(index)
            if len(taken[index]) == gaps[index]:
                moved = next((other for other in taken[index] if give_gap(other, asked)), None)
                if moved is None:
                    continue
                taken[index].remove(moved)
            taken[index].append(point)
            return True
        return False

    crossings = sorted(point for point, meeting in through.items() if len(meeting) > 1)
    return taken if all(give_gap(point, set()) for point in crossings) else None
