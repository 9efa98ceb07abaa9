"""Hexagons, stacked as prisms along z. The centre of (x, y) is at (x + y/2, y sqrt(3)/2), so a corner points up."""

from math import sqrt

from polycube.geometry.lattices.base import Cell, CellSide, shift
from polycube.geometry.lattices.prisms import SIXFOLD, SIXTH_TURN, SKEW_MIRROR, Prisms
from polycube.geometry.lattices.sliding import Grain, prism_sliding

_ROW = sqrt(3) / 2
_STEPS = ((1, 0, 0), (0, 1, 0), (-1, 1, 0), (-1, 0, 0), (0, -1, 0), (1, -1, 0))
_CORNERS = ((1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1), (0, -2))  # in half widths and thirds of a row


def _grains(cell: Cell) -> list[Grain]:
    """The six triangles that meet at the hexagon's centre."""
    x, y, z = cell
    around = ((0, 0, 0), (-1, 0, 0), (0, -1, 0), (-1, 0, 1), (0, -1, 1), (-1, -1, 1))
    return [(2 * x + y + i, y - x + j, z, down) for i, j, down in around]


class Hexagons(Prisms):
    unit = "hexagon"
    staggered = True
    transforms = SIXFOLD
    spin = SIXTH_TURN
    mirror = SKEW_MIRROR
    axes = ((1, 0.5, 0), (0, _ROW, 0), (0, 0, 1))
    sliding = prism_sliding(_grains, side=3**-0.5, turn=30)

    def neighbours(self, cell: Cell) -> list[Cell]:
        return shift((*_STEPS, (0, 0, 1), (0, 0, -1)), cell)

    def sides(self, cell: Cell) -> list[CellSide]:
        x, y, _ = cell
        corners = [((2 * x + y + i) / 2, (3 * y + j) * _ROW / 3) for i, j in _CORNERS]
        return list(map(CellSide, shift(_STEPS, cell), corners, corners[1:] + corners[:1]))

    def to_picture(self, cell: Cell) -> Cell:
        x, y, z = cell
        return (2 * x + y, y, z)

    def from_picture(self, column: int, row: int, layer: int) -> Cell | None:
        return None if (column - row) % 2 else ((column - row) // 2, row, layer)


HEXAGONS = Hexagons("hexagons")
