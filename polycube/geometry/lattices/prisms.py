"""Lattices whose cells are flat tiles, stacked in layers one unit high."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate, product

from polycube.geometry.lattices.base import IDENTITY, Cell, CellFace, Lattice, Matrix, PlanePoint, compose, shift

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

    def swept(self, cell: Cell, step: Cell) -> list[Cell]:
        return shift(_swept_offsets(self, self.kind(cell), step), cell)


@cache
def _swept_offsets(lattice: Prisms, kind: int, step: Cell) -> list[Cell]:
    if step[2]:
        return [step]
    cell = (kind, 0, 0)
    dx, dy, _ = lattice.real_shift(step)
    outline = lattice.outline(cell)
    path = [*outline, *((x + dx, y + dy) for x, y in outline)]
    # The path is convex, so it misses a tile just if a gap shows along one of its edges: a tile's edge, or the step.
    lines = [(dx, dy), *((b[0] - a[0], b[1] - a[1]) for _, a, b in lattice.sides(cell))]
    return [
        (i, j, 0)
        for i, j in product(range(-3, 4), repeat=2)
        if (i or j) and all(_overlap_across(line, path, lattice.outline((kind + i, j, 0))) for line in lines)
    ]


def _overlap_across(line: PlanePoint, one: Sequence[PlanePoint], other: Sequence[PlanePoint]) -> bool:
    first, second = ([x * line[1] - y * line[0] for x, y in points] for points in (one, other))
    return min(max(first), max(second)) - max(min(first), min(second)) > 1e-9
