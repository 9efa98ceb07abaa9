"""Cells and the ways to turn them.

A cube is (x, y, z). A stick is (x, y, d): the segment from point (x, y) to the right (d = 0) or upwards (d = 1).
"""

import operator
from collections.abc import Iterable, Sequence
from enum import StrEnum
from itertools import permutations, product

from polycube.errors import PuzzleError
from polycube.geometry.limits import MAX_CELLS, MAX_COORDINATE

Cell = tuple[int, int, int]
Point = tuple[int, int]
Matrix = tuple[Cell, Cell, Cell]


class Lattice(StrEnum):
    CUBES = "cubes"
    STICKS = "sticks"


def determinant(matrix: Matrix) -> int:
    (a, b, c), (d, e, f), (g, h, i) = matrix
    return a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g)


def _row(axis: int, sign: int) -> Cell:
    return (sign * (axis == 0), sign * (axis == 1), sign * (axis == 2))


# The identity comes first in each.
TRANSFORMS: tuple[Matrix, ...] = tuple(
    (_row(a, i), _row(b, j), _row(c, k)) for a, b, c in permutations(range(3)) for i, j, k in product((1, -1), repeat=3)
)
ROTATIONS = tuple(matrix for matrix in TRANSFORMS if determinant(matrix) == 1)


def in_plane(matrices: Iterable[Matrix], normal: int = 2) -> tuple[Matrix, ...]:
    """Those that leave the `normal` axis as it is."""
    return tuple(matrix for matrix in matrices if matrix[normal][normal] == 1)


def midpoint(cell: Cell, lattice: Lattice) -> Cell:
    """Where a cell is, in coordinates that turn like vectors: doubled, for sticks."""
    x, y, d = cell
    return (2 * x + 1 - d, 2 * y + d, 0) if lattice is Lattice.STICKS else cell


def transform(cells: Iterable[Cell], matrix: Matrix, lattice: Lattice = Lattice.CUBES) -> list[Cell]:
    """Turn or reflect cells about the origin, keeping their order. Sticks must stay in their plane."""
    (a, b, c), (d, e, f), (g, h, i) = matrix
    points = [midpoint(cell, lattice) for cell in cells] if lattice is Lattice.STICKS else cells
    turned = [(a * x + b * y + c * z, d * x + e * y + f * z, g * x + h * y + i * z) for x, y, z in points]
    return [(x // 2, y // 2, y % 2) for x, y, _ in turned] if lattice is Lattice.STICKS else turned


def shift(cells: Iterable[Cell], offset: Cell) -> list[Cell]:
    dx, dy, dz = offset
    return [(x + dx, y + dy, z + dz) for x, y, z in cells]


def corner(cells: Iterable[Cell], lattice: Lattice = Lattice.CUBES) -> Cell:
    """The least corner of the bounding box."""
    xs, ys, zs = zip(*cells, strict=True)
    return (min(xs), min(ys), 0 if lattice is Lattice.STICKS else min(zs))


def to_origin(cells: Sequence[Cell], lattice: Lattice = Lattice.CUBES) -> list[Cell]:
    """Slide cells until their corner is the origin, keeping their order."""
    x, y, z = corner(cells, lattice)
    return shift(cells, (-x, -y, -z))


def extent(cells: Iterable[Cell], lattice: Lattice = Lattice.CUBES) -> Cell:
    """The sides of the bounding box, in cubes; for sticks, in squares, with a height of 1."""
    if lattice is Lattice.STICKS:
        x, y, _ = extent((x, y, 0) for stick in cells for x, y in ends(stick))
        return (x - 1, y - 1, 1)
    x, y, z = (max(values) - min(values) + 1 for values in zip(*cells, strict=True))
    return (x, y, z)


def ends(stick: Cell) -> tuple[Point, Point]:
    x, y, d = stick
    return (x, y), (x + 1 - d, y + d)


def straight_points(sticks: Iterable[Cell]) -> set[Point]:
    """The grid points that two of the sticks run straight through."""
    present = set(sticks)
    return {(x, y) for x, y, d in present if (x - 1 + d, y - d, d) in present}


def neighbours(cell: Cell, lattice: Lattice = Lattice.CUBES) -> list[Cell]:
    """The cubes that share a face with this one, or the sticks that share an end."""
    if lattice is Lattice.STICKS:
        around = [stick for x, y in ends(cell) for stick in ((x, y, 0), (x, y, 1), (x - 1, y, 0), (x, y - 1, 1))]
        return [stick for stick in around if stick != cell]
    x, y, z = cell
    return [(x + 1, y, z), (x - 1, y, z), (x, y + 1, z), (x, y - 1, z), (x, y, z + 1), (x, y, z - 1)]


def components(cells: Iterable[Cell], lattice: Lattice = Lattice.CUBES) -> list[list[Cell]]:
    """The connected parts, each sorted, in the order of their first cells."""
    left = set(cells)
    parts = []
    for start in sorted(left):
        if start in left:
            left.remove(start)
            part = [start]
            for cell in part:
                reached = left.intersection(neighbours(cell, lattice))
                left -= reached
                part.extend(reached)
            parts.append(sorted(part))
    return parts


def box_cells(sides: Sequence[int], lattice: Lattice = Lattice.CUBES) -> list[Cell]:
    """A box with its longest side along x and its shortest along z; for sticks, every edge of a grid of squares."""
    text = "x".join(map(str, sides))
    if len(sides) not in (2, 3) or min(sides) < 1:
        raise PuzzleError(f"{text} is not a box: give two or three sides, each at least 1, such as 6x10 or 3x4x5.")
    x, y, z = sorted([*sides, 1], reverse=True)[:3]
    if lattice is Lattice.STICKS and z > 1:
        raise PuzzleError(f"Sticks lie in a plane, so {text} cannot hold them: give two sides, such as 5x5.")
    size = 2 * x * y + x + y if lattice is Lattice.STICKS else x * y * z
    if size > MAX_CELLS:
        raise PuzzleError(f"The box {text} has {size:,} cells, and the limit is {MAX_CELLS:,}. Use a smaller box.")
    if lattice is Lattice.STICKS:
        return sorted((i, j, d) for d in (0, 1) for i in range(x + d) for j in range(y + 1 - d))
    return [(i, j, k) for i in range(x) for j in range(y) for k in range(z)]


def as_cell(values: Iterable[int], owner: str) -> Cell:
    """Two or three whole numbers as a cell. `owner` names the shape in a message."""
    try:
        numbers = [operator.index(value) for value in values]
    except TypeError:
        numbers = []
    if len(numbers) not in (2, 3):
        raise PuzzleError(f"{owner}: {values!r} is not a cell. Give two or three whole numbers, such as [0, 1, 0].")
    if max(map(abs, numbers)) > MAX_COORDINATE:
        raise PuzzleError(f"{owner}: cell {numbers} is too far out. Keep coordinates within {MAX_COORDINATE:,} of 0.")
    return (numbers[0], numbers[1], numbers[2] if len(numbers) == 3 else 0)


def as_shape(cells: Iterable[Iterable[int]], lattice: Lattice, owner: str) -> list[Cell]:
    """Users' cells, in their order, checked to be some, not too many, and all different."""
    shape: dict[Cell, None] = {}
    for values in cells:
        cell = as_cell(values, owner)
        if cell in shape:
            raise PuzzleError(f"{owner} lists cell {list(cell)} twice. Remove one.")
        if lattice is Lattice.STICKS and cell[2] not in (0, 1):
            raise PuzzleError(f"{owner}: in stick {list(cell)} the last number must be 0 (right) or 1 (up).")
        if len(shape) == MAX_CELLS:
            raise PuzzleError(f"{owner} has more than {MAX_CELLS:,} cells, which is the limit. Make it smaller.")
        shape[cell] = None
    if not shape:
        raise PuzzleError(f"{owner} is empty. Give it at least one cell.")
    return list(shape)
