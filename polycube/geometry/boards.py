"""Boards that have names, such as `hexagon-3` and `pyramid-5`."""

from collections.abc import Callable, Iterable
from itertools import product
from typing import NamedTuple

from polycube.errors import PuzzleError
from polycube.geometry.lattices import CUBES, HEXAGONS, SPHERES, TRIANGLES
from polycube.geometry.lattices.base import Cell, Lattice
from polycube.geometry.limits import MAX_CELLS


class _NamedShape(NamedTuple):
    size: Callable[[int], int]  # the number of cells, from the side
    cells: Callable[[int], Iterable[Cell]]


def _staircase(side: int) -> list[Cell]:
    return [(x, y, 0) for y in range(side) for x in range(side - y)]


def _triangle_of_triangles(side: int) -> list[Cell]:
    return [(x, y, 0) for y in range(side) for x in range(y, 2 * side - 1 - y)]


def _hexagon_of_triangles(side: int) -> list[Cell]:
    """A rhombus less its two sharp corners."""
    rhombus = TRIANGLES.box((2 * side, 2 * side))
    return [(x, y, z) for x, y, z in rhombus if 2 * side - 1 <= x + y < 6 * side - 1]


def _hexagon_of_hexagons(side: int) -> list[Cell]:
    return [(x, y, 0) for x, y in product(range(1 - side, side), repeat=2) if abs(x + y) < side]


def _honeycomb(cells: Iterable[Cell]) -> list[Cell]:
    """Balls where the hexagons were, and those of each higher layer in the hollows of the one below."""
    return [(x + y, x + z, y + z) for x, y, z in cells]


def _square_pyramid(side: int) -> list[Cell]:
    return [(i - j, i + j + z, z) for z in range(side) for i, j in product(range(side - z), repeat=2)]


def _tetrahedron(side: int) -> list[Cell]:
    return _honeycomb((x, y, z) for z in range(side) for x, y, _ in _staircase(side - z))


def _triangular(side: int) -> int:
    return side * (side + 1) // 2


def _centred_hexagonal(side: int) -> int:
    return 3 * side * (side - 1) + 1


# Of the lattices for a name, the first is the one that it has if nothing else says.
_SHAPES: dict[str, dict[Lattice, _NamedShape]] = {
    "triangle": {
        TRIANGLES: _NamedShape(lambda side: side * side, _triangle_of_triangles),
        HEXAGONS: _NamedShape(_triangular, _staircase),
        CUBES: _NamedShape(_triangular, _staircase),
        SPHERES: _NamedShape(_triangular, lambda side: _honeycomb(_staircase(side))),
    },
    "hexagon": {
        HEXAGONS: _NamedShape(_centred_hexagonal, _hexagon_of_hexagons),
        TRIANGLES: _NamedShape(lambda side: 6 * side * side, _hexagon_of_triangles),
        SPHERES: _NamedShape(_centred_hexagonal, lambda side: _honeycomb(_hexagon_of_hexagons(side))),
    },
    "pyramid": {SPHERES: _NamedShape(lambda side: _triangular(side) * (2 * side + 1) // 3, _square_pyramid)},
    "tetrahedron": {SPHERES: _NamedShape(lambda side: _triangular(side) * (side + 2) // 3, _tetrahedron)},
}
_RHOMBUS_LATTICES = (TRIANGLES, HEXAGONS, SPHERES)
BOARD_NAMES = ("rhombus", *_SHAPES)


def lattices_for(name: str) -> tuple[Lattice, ...]:
    """The lattices that have a board of that name, the usual one first."""
    return _RHOMBUS_LATTICES if name == "rhombus" else tuple(_SHAPES[name])


def named_cells(name: str, sides: tuple[int, ...], lattice: Lattice) -> list[Cell]:
    """The cells of one of `BOARD_NAMES`, sorted. A rhombus may have two sides, and then is a parallelogram."""
    text = f"{name}-{'x'.join(map(str, sides))}"
    if lattice not in lattices_for(name):
        raise lattice.refusal(f"The board {text}", f"It can be made of {' or '.join(lattices_for(name))}.")
    if min(sides) < 1 or len(sides) > (2 if name == "rhombus" else 1):
        raise PuzzleError(f"{text} is not a board: give the length of its side, at least 1, as in {name}-5.")
    if name == "rhombus":
        across, up = sides[0], sides[-1]
        return sorted(_honeycomb(HEXAGONS.box((across, up)))) if lattice is SPHERES else lattice.box((across, up))
    shape = _SHAPES[name][lattice]
    if (size := shape.size(sides[0])) > MAX_CELLS:
        raise PuzzleError(f"The board {text} has {size:,} cells, and the limit is {MAX_CELLS:,}. Use a shorter side.")
    return sorted(lattice.to_origin(list(shape.cells(sides[0]))))
