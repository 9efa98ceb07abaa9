"""The families of shapes, and what sets their members apart."""

from collections import Counter
from dataclasses import replace
from enum import StrEnum

from polycube.geometry.lattices.base import ROTATIONS, Lattice, Matrix, ends, in_plane, transform
from polycube.geometry.piece import Piece

_MIRROR: Matrix = ((-1, 0, 0), (0, 1, 0), (0, 0, 1))


class Family(StrEnum):
    POLYOMINOES = "polyominoes"
    POLYCUBES = "polycubes"
    POLYSTICKS = "polysticks"

    @property
    def lattice(self) -> Lattice:
        return Lattice.STICKS if self is Family.POLYSTICKS else Lattice.CUBES

    @property
    def turns(self) -> tuple[Matrix, ...]:
        """The motions that keep a shape's handedness."""
        return ROTATIONS if self is Family.POLYCUBES else in_plane(ROTATIONS)


def mirror_image(piece: Piece) -> Piece:
    return replace(piece, cells=tuple(transform(piece.cells, _MIRROR, piece.lattice)))


def is_chiral(piece: Piece, turns: tuple[Matrix, ...]) -> bool:
    """Does no turn make the piece into its mirror image?"""
    image = piece.turned(_MIRROR)
    return all(piece.turned(matrix) != image for matrix in turns)


def welds(piece: Piece) -> int:
    """The points where three or four of a piece's sticks meet."""
    return sum(count > 2 for count in Counter(point for stick in piece.cells for point in ends(stick)).values())
