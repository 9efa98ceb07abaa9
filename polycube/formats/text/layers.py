"""The order in which a picture shows cubes: layers from the bottom up, each seen from above."""

from collections.abc import Collection, Iterator
from math import prod

from polycube.geometry.lattices.base import Cell, Lattice, corner, extent


def is_compact(cells: Collection[Cell], lattice: Lattice = Lattice.CUBES) -> bool:
    """Would a picture be of a sensible size? Cells that lie far apart are better listed."""
    return prod(side + 1 for side in extent(cells, lattice)) <= 20 * len(cells) + 20_000


def layers(cells: Collection[Cell]) -> Iterator[list[Cell]]:
    """The rows of the bounding box, with an empty row between layers."""
    (left, front, bottom), (width, depth, height) = corner(cells), extent(cells)
    for z in range(bottom, bottom + height):
        if z > bottom:
            yield []
        for y in reversed(range(front, front + depth)):
            yield [(x, y, z) for x in range(left, left + width)]
