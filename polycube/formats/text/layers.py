"""Where a picture shows each cell: layers from the bottom up, each seen from above."""

from collections.abc import Collection, Iterator, Mapping
from math import prod

from polycube.formats.text.marks import NOTHING
from polycube.geometry.lattices import Lattice
from polycube.geometry.lattices.base import Cell


def is_compact(cells: Collection[Cell], lattice: Lattice) -> bool:
    """Would a picture be of a sensible size? Cells that lie far apart are better listed."""
    return prod(side + 1 for side in lattice.extent(cells)) <= 20 * len(cells) + 20_000


def layers(cells: Collection[Cell], lattice: Lattice) -> Iterator[list[Cell | None]]:
    """The rows of the picture, with an empty one between layers. None stands for a column between two cells."""
    columns, rows, heights = (range(min(v), max(v) + 1) for v in zip(*map(lattice.to_picture, cells), strict=True))
    if lattice.staggered and len(columns) == 1:  # so that the rows in between get a dot
        columns = range(columns[0], columns[0] + 2)
    backs = {layer: row for _, row, layer in sorted(map(lattice.to_picture, cells), key=lambda spot: spot[1])}
    for layer in heights:
        if layer > heights[0]:
            yield []
        # Last rows line up, so the layers of a pile of balls need no empty rows at the back.
        for row in reversed(range(rows[0], backs.get(layer, rows[0]) + 1) if lattice.cell_shape == "ball" else rows):
            yield [lattice.from_picture(column, row, layer) for column in columns]


def typed_picture(marks: Mapping[Cell, str], lattice: Lattice) -> str:
    """The shape as a puzzle file draws it. Triangles are ^ and v."""
    if len(lattice.kinds) > 1:
        marks = {cell: "^v"[lattice.kind(cell)] for cell in marks}
    rows = ("".join(marks.get(cell, NOTHING) if cell else " " for cell in row) for row in layers(marks, lattice))
    return "\n".join(row.rstrip() for row in rows)


def keeps_coordinates(cells: Collection[Cell], lattice: Lattice) -> bool:
    """Would a picture of the cells read back as these very cells, and not as a shifted copy?"""
    column, row, layer = map(min, zip(*map(lattice.to_picture, cells), strict=True))
    return (row, layer) == (0, 0) and column in ((0,) if lattice.cubic else (0, 1))
