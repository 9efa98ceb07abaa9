"""The symmetries of a puzzle, worked out from its board and pieces."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum

from polycube.geometry.lattices.base import (
    ROTATIONS,
    TRANSFORMS,
    Cell,
    Matrix,
    corner,
    determinant,
    in_plane,
    shift,
    to_origin,
    transform,
)
from polycube.geometry.piece import Piece, Placement
from polycube.geometry.puzzle import Puzzle


class Sameness(StrEnum):
    """Which symmetries make two solutions the same."""

    ALL = "all"
    ROTATIONS = "rotations"
    NONE = "none"


@dataclass(frozen=True)
class Symmetry:
    """Where each cell goes, and what each piece becomes. A chiral piece with no twin is missing from `names`."""

    matrix: Matrix
    cells: Mapping[Cell, Cell]
    names: Mapping[str, str]

    @property
    def reflects(self) -> bool:
        return determinant(self.matrix) < 0

    def image(self, placements: Iterable[Placement]) -> tuple[Placement, ...] | None:
        """The placements moved, in sorted order, or None if one would become a piece that the puzzle lacks."""
        moved = []
        for name, cells, colours in placements:
            if name not in self.names:
                return None
            moved.append(Placement.of(self.names[name], [self.cells[cell] for cell in cells], colours))
        return tuple(sorted(moved))


def symmetries(puzzle: Puzzle, sameness: Sameness = Sameness.ALL) -> list[Symmetry]:
    """The board's symmetries that keep its kinds of cell, colours and placed pieces. The identity is first.

    A reflection is listed even if the pieces cannot build the mirror image of every solution.
    """
    board = puzzle.board
    matrices = {Sameness.ALL: TRANSFORMS, Sameness.ROTATIONS: ROTATIONS, Sameness.NONE: TRANSFORMS[:1]}[sameness]
    if board.normal is not None:
        matrices = in_plane(matrices, board.normal)
    kinds = {cell: (cell in board.optional, board.colours.get(cell)) for cell in board.cells}
    origin = corner(board.cells, board.lattice)
    unchanged, twins = {name: name for name in puzzle.by_name}, mirror_twins(puzzle)
    found: dict[tuple[Cell, ...], Symmetry] = {}
    # Rotations go first, so that a reflection which moves the cells as one of them does is dropped.
    for matrix in sorted(matrices, key=determinant, reverse=True):
        images = tuple(shift(to_origin(transform(board.cells, matrix, board.lattice), board.lattice), origin))
        if images in found or [kinds.get(image) for image in images] != list(kinds.values()):
            continue
        names = unchanged if determinant(matrix) > 0 else twins
        symmetry = Symmetry(matrix, dict(zip(board.cells, images, strict=True)), names)
        if symmetry.image(puzzle.placed) == puzzle.placed:
            found[images] = symmetry
    return list(found.values())


def mirror_twins(puzzle: Puzzle) -> dict[str, str]:
    """What each piece becomes in a mirror: itself, a twin, or nothing."""
    normal = 2 if puzzle.board.normal is None else puzzle.board.normal
    mirror = next(matrix for matrix in in_plane(TRANSFORMS, normal) if determinant(matrix) < 0)
    twins = {}
    hands: dict[tuple[object, ...], tuple[list[Piece], list[Piece]]] = defaultdict(lambda: ([], []))
    for piece in puzzle.pieces:
        pose = puzzle.orientations(piece)[0]
        image = transform(pose.cells, mirror, piece.lattice)
        mirrored = puzzle.orientations(Piece(piece.name, tuple(image), lattice=piece.lattice, colours=pose.colours))[0]
        if mirrored == pose:
            twins[piece.name] = piece.name
        elif piece.most != 0:
            hands[*min(pose, mirrored)[1:], piece.gaps][mirrored < pose].append(piece)
    for left, right in hands.values():
        for one, other in _pair_up(left, right):
            twins[one.name], twins[other.name] = other.name, one.name
    return twins


def _pair_up(left: list[Piece], right: list[Piece]) -> list[tuple[Piece, Piece]]:
    """Match pieces with equal counts first and the rest by count, so that names and order change nothing."""

    def counts(piece: Piece) -> tuple[int, float]:
        return piece.least, float("inf") if piece.most is None else piece.most

    pairs, unmatched, spare = [], [], sorted(right, key=counts, reverse=True)
    for piece in sorted(left, key=counts, reverse=True):
        if twin := next((other for other in spare if counts(other) == counts(piece)), None):
            spare.remove(twin)
            pairs.append((piece, twin))
        else:
            unmatched.append(piece)
    return pairs + list(zip(unmatched, spare, strict=False))
