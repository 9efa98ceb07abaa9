"""Balls packed as tightly as they go: the cells with x + y + z even, each touching twelve others.

A layer of equal z is a square grid that lies diagonally to x and y. Pictures and real space show it square on, with
each layer in the hollows of the one below. There are also layers like honeycombs, across the four long diagonals.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache, cached_property
from itertools import product
from math import sqrt
from typing import cast

from polycube.errors import PuzzleError
from polycube.geometry.lattices.base import (
    IDENTITY,
    QUARTER_TURN,
    SIGNED_PERMUTATIONS,
    Cell,
    Lattice,
    Matrix,
    compose,
    multiply,
    shift,
)

_STEPS = [(x, y, z) for x, y, z in product((1, 0, -1), repeat=3) if abs(x) + abs(y) + abs(z) == 2]
_DIAGONALS: tuple[Cell, ...] = ((1, 1, 1), (1, 1, -1), (1, -1, 1), (-1, 1, 1))


class Spheres(Lattice):
    unit = "ball"
    cell_shape = "ball"
    staggered = True
    takes_squares = True
    always_lands = False
    spin = QUARTER_TURN
    mirror = ((0, -1, 0), (-1, 0, 0), (0, 0, 1))
    axes = ((0.5, 0.5, 0), (-0.5, 0.5, 0), (0, 0, sqrt(0.5)))

    @cached_property
    def transforms(self) -> tuple[Matrix, ...]:  # type: ignore[override]
        """The cube's 48, and each of them after a reflection in a honeycomb layer, whose entries are thirds.

        Such a reflection keeps its own layer but not the next, so it lands only some shapes. It is what lets a piece
        that lies in a honeycomb layer be turned over. Half of the 240 are rotations.
        """
        tripled = [
            cast(Matrix, [[3 * (i == j) - 2 * normal[i] * normal[j] for j in range(3)] for i in range(3)])
            for normal in _DIAGONALS
        ]
        thirds = {value: Fraction(value, 3) for value in (-2, -1, 1, 2)}
        return SIGNED_PERMUTATIONS + tuple(
            cast(Matrix, tuple(tuple(thirds[value] for value in row) for row in compose(matrix, reflection)))
            for reflection in tripled
            for matrix in SIGNED_PERMUTATIONS
        )

    def neighbours(self, cell: Cell) -> list[Cell]:
        return shift(_STEPS, cell)

    def cell_fault(self, cell: Cell) -> str | None:
        return f"no ball lies at {list(cell)}. The three numbers must have an even sum." if sum(cell) % 2 else None

    def _box(self, x: int, y: int, z: int) -> Iterable[Cell]:
        """A tray of balls in rows and columns. Every second layer lies in the hollows, so is one shorter each way."""
        layers = ((k, product(range(x - k % 2), range(y - k % 2))) for k in range(z))
        return ((i - j, i + j + k % 2, k) for k, spots in layers for i, j in spots)

    def box_size(self, sides: Sequence[int]) -> int:
        x, y, z = self._box_sides(sides)
        if y == 1 and z > 1:
            raise PuzzleError("One row of balls has no hollows for a second layer. Give it two rows or more.")
        return (z + 1) // 2 * x * y + z // 2 * (x - 1) * (y - 1)

    def transform(self, cells: Iterable[Cell], matrix: Matrix) -> list[Cell]:
        """A matrix with thirds turns the cells about the first of them, since the origin may not be in their layer."""
        if isinstance(matrix[0][0], int):
            return multiply(matrix, cells)
        cells = list(cells)
        return shift([(x // 3, y // 3, z // 3) for x, y, z in _tripled_images(cells, matrix)], cells[0])

    def lands(self, cells: Sequence[Cell], matrix: Matrix) -> bool:
        if isinstance(matrix[0][0], int):
            return True
        return not any(x % 3 or y % 3 or z % 3 for x, y, z in _tripled_images(cells, matrix))

    def corner(self, cells: Iterable[Cell]) -> Cell:
        x, y, z = super().corner(cells)
        return (x - (x + y + z) % 2, y, z)

    def plane(self, cells: Sequence[Cell]) -> Cell | None:
        """Any square or honeycomb layer, though only a level one has a `normal`."""
        for a, b, c in (*IDENTITY[::-1], *_DIAGONALS):
            if len({a * x + b * y + c * z for x, y, z in cells}) == 1:
                return (a, b, c)
        return None

    def to_picture(self, cell: Cell) -> Cell:
        """A layer's rows lie half a row further back than those of the layer below."""
        x, y, z = cell
        return (x + y, (y - x - z) // 2, z)

    def from_picture(self, column: int, row: int, layer: int) -> Cell | None:
        across, between = divmod(column - layer, 2)
        return None if between else (across - row, across + row + layer, layer)

    def from_squares(self, cells: Sequence[Cell]) -> list[Cell]:
        if len({z for _, _, z in cells}) > 1:
            raise self.refusal("Using a solid piece of cubes", "Only flat pieces, such as pentominoes, can be balls.")
        return [(x - y, x + y, 0) for x, y, _ in cells]


def _tripled_images(cells: Sequence[Cell], matrix: Matrix) -> list[Cell]:
    x, y, z = cells[0]
    return multiply(_tripled(matrix), shift(cells, (-x, -y, -z)))


@cache
def _tripled(matrix: Matrix) -> list[list[int]]:
    return [[round(3 * value) for value in row] for row in matrix]


SPHERES = Spheres("spheres")
