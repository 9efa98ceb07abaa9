"""BurrTools' grids, and the numbers by which a saved assembly says how a piece is turned.

The numbering is a fact of the file format, taken from the rotation tables in BurrTools' source.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import accumulate
from typing import cast

from polycube.geometry.lattices import CUBES, SPHERES, TRIANGLES, Lattice
from polycube.geometry.lattices.base import IDENTITY, Cell, Matrix, compose, multiply, shift

GRIDS: dict[int, Lattice] = {0: CUBES, 1: TRIANGLES, 2: SPHERES}  # whose coordinates are BurrTools' own
OTHER_GRIDS = {3: "rhombic tetrahedra", 4: "tetrahedra and octahedra"}

# The spheres' numbers follow no rule. Each word is the first two rows of a matrix in thirds; a, b, c are -1, -2, -3.
_SPHERE_TURNS = """
300030 0030c0 0c0300 030003 c000c0 00c030 030c00 0c000c 003300 300003 c00003 00c300
00cc00 c0000c 30000c 003c00 003030 3000c0 0c0003 030300 00c0c0 c00030 03000c 0c0c00
122ba2 2b121b 1b22ab 221b12 ab2212 12bb21 a2bb12 1b2221 1bb2a2 22ab1b 12bbab 2ba212
a22b1b 1bb22a abb21b 122b2a 21212b 12b212 21b122 12221b 2a2a22 1bbb1b 2aba2b 1b2b12
bb12a2 b1bbb1 b1b1bb 2a222a a22bb1 bb1a22 22aa22 1bbbb1 22a1bb bb11bb a2222a bb1b1b
a222a2 2a2bb1 b1ba22 22a2a2 b1b22a 2a21bb b21ab2 babab2 2ba12b ab22ba 212b21 b21212
babb21 bab2ba 2babab b21bab 2122ba b2112b 212ab2 ab2b21 2baab2 bab12b 12b2ba ab2bab
ba22b1 b2aba2 ba2abb 21bb2a 2b1122 1222b1 abb2b1 b2a122 b2aabb abbb2a 2b1abb 2b1ba2
21b2b1 ba2122 b2a21b abbba2 ba2b2a 21babb b121b2 2ab221 bba2ab b12bba 2211b2 bba1b2
a2b221 a2bbba bbaa2b 221a2b 1b2bba 2212ab b12221 2ab1b2 bbab12 a2b2ab 2abbba b12a2b
"""


@cache
def turns(lattice: Lattice) -> tuple[Matrix, ...]:
    """The rotations, in the order of their numbers."""
    if lattice is SPHERES:
        return tuple(map(_sphere_turn, _SPHERE_TURNS.split()))
    if lattice is TRIANGLES:
        over = compose(lattice.mirror, ((1, 0, 0), (0, 1, 0), (0, 0, -1)))
        return tuple(compose(spin, side) for side in (IDENTITY, over) for spin in _powers(lattice.spin, 6))
    about_x, about_y = _powers(((1, 0, 0), (0, 0, -1), (0, 1, 0)), 4), _powers(((0, 0, -1), (0, 1, 0), (1, 0, 0)), 4)
    return tuple(compose(start, roll) for start in about_y + _powers(lattice.spin, 4)[1::2] for roll in about_x)


def turned(cells: Sequence[Cell], hotspot: Cell, matrix: Matrix, lattice: Lattice) -> list[Cell] | None:
    """The cells after a turn, counted from where it takes the hotspot. None if they would miss the grid."""
    if not lattice.lands(cells, matrix):
        return None
    images = lattice.transform(cells, matrix)
    if lattice is SPHERES:  # a turn that lands the balls need not land a hotspot outside them
        [reach] = multiply(matrix, [[a - b for a, b in zip(hotspot, cells[0], strict=True)]])
        x, y, z = (start + round(step) for start, step in zip(images[0], reach, strict=True))
    else:
        [(x, y, z)] = lattice.transform([hotspot], matrix)
    return shift(images, (-x, -y, -z))


def _powers(matrix: Matrix, count: int) -> list[Matrix]:
    return list(accumulate([matrix] * (count - 1), compose, initial=IDENTITY))


def _sphere_turn(word: str) -> Matrix:
    a, b, c, d, e, f = (Fraction("cba0123".index(digit) - 3, 3) for digit in word)
    rows = ((a, b, c), (d, e, f), (b * f - c * e, c * d - a * f, a * e - b * d))
    return cast(Matrix, tuple(tuple(int(v) if v.denominator == 1 else v for v in row) for row in rows))
