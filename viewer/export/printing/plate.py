"""Turning pieces to print well, and packing them on a printer's bed."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from polycube.geometry.lattices.base import ROTATIONS, Cell, Lattice, Matrix, to_origin, transform
from polycube.viewer.model.parts import Solid

SPACING = 4.0  # millimetres between pieces
_MARGIN = 5.0  # kept clear around the bed for a skirt, unless a piece needs it


def support(cells: Sequence[Cell]) -> tuple[int, int]:
    """How many empty cells lie beneath the piece as it stands, and how many of its faces hang over one."""
    columns = defaultdict(list)
    for x, y, z in to_origin(cells):
        columns[x, y].append(z)
    volume = sum(max(heights) + 1 - len(heights) for heights in columns.values())
    return volume, sum(z > 0 and z - 1 not in heights for heights in columns.values() for z in heights)


@lru_cache(maxsize=2048)
def printing_turns(shape: Solid) -> list[Matrix]:
    """Every way to stand the shape, best first: least support, then lowest, most on the bed, and long side along x."""

    def cost(matrix: Matrix) -> tuple[int, ...]:
        cells = to_origin(transform(shape.cells, matrix, shape.lattice), shape.lattice)
        _, depth, height = np.max(cells, axis=0).tolist()
        if shape.lattice is Lattice.STICKS:
            return (depth,)
        return (*support(cells), height, -sum(z == 0 for _, _, z in cells), depth)

    return sorted((matrix for matrix in ROTATIONS if shape.lattice is Lattice.CUBES or matrix[2][2]), key=cost)


@dataclass
class _Row:
    plate: int
    y: float
    used: float = 0.0


def pack(footprints: np.ndarray, bed: Sequence[float]) -> list[tuple[int, np.ndarray]]:
    """A plate, from 0, and a least corner for each footprint, all of which fit the bed. Each plate is centred.

    The deepest go first, each into the first row with room.
    """
    sides = np.array(bed[:2])
    margins = np.minimum((sides - footprints.max(axis=0)) / 2, _MARGIN)
    room = sides - 2 * margins + 1e-6
    rows: list[_Row] = []
    filled: list[float] = []  # how deep each plate's rows reach
    plates, corners = np.zeros(len(footprints), int), np.zeros((len(footprints), 2))
    for index in np.lexsort(-footprints.round(3).T):
        width, depth = footprints[index]
        row = next((row for row in rows if row.used + width <= room[0]), None)
        if row is None:
            plate = next((at for at, reach in enumerate(filled) if reach + depth <= room[1]), len(filled))
            filled += [0.0] * (plate == len(filled))
            rows.append(row := _Row(plate, filled[plate]))
            filled[plate] += depth + SPACING
        plates[index], corners[index] = row.plate, (row.used, row.y)
        row.used += width + SPACING
    for plate in range(len(filled)):
        here = plates == plate
        corners[here] += (sides - (corners + footprints)[here].max(axis=0)) / 2
    return list(zip(plates.tolist(), corners, strict=True))
