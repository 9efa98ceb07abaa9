"""Lattices whose cells are flat tiles, stacked in layers one unit high."""

from itertools import accumulate

from polycube.geometry.lattices.base import IDENTITY, Cell, CellFace, Lattice, Matrix, compose

# Triangles and hexagons give their midpoints along two axes 60 degrees apart, in which these matrices are whole.
SIXTH_TURN: Matrix = ((0, -1, 0), (1, 1, 0), (0, 0, 1))
SKEW_MIRROR: Matrix = ((-1, -1, 0), (0, 1, 0), (0, 0, 1))
_UPSIDE_DOWN: Matrix = ((1, 0, 0), (0, 1, 0), (0, 0, -1))
SIXFOLD: tuple[Matrix, ...] = tuple(
    compose(over, compose(turn, side))
    for over in (IDENTITY, _UPSIDE_DOWN)
    for side in (IDENTITY, SKEW_MIRROR)
    for turn in accumulate([SIXTH_TURN] * 5, compose, initial=IDENTITY)
)


class Prisms(Lattice):
    """All that follows from a tile's `sides`."""

    cell_shape = "prism"

    def faces(self, cell: Cell) -> list[CellFace]:
        """The sides, then the top, then the bottom."""
        (x, y, z), sides = cell, self.sides(cell)
        low, high = z - 0.5, z + 0.5
        return [
            *(CellFace(other, ((*a, low), (*b, low), (*b, high), (*a, high))) for other, a, b in sides),
            CellFace((x, y, z + 1), tuple((*side.start, high) for side in sides)),
            CellFace((x, y, z - 1), tuple((*side.start, low) for side in reversed(sides))),
        ]
