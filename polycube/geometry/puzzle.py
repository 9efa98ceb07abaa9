"""A board, pieces and the rules for putting them together."""

from collections import Counter
from dataclasses import KW_ONLY, dataclass
from functools import cached_property

from polycube.errors import PuzzleError
from polycube.geometry.board import Board
from polycube.geometry.drawable import Drawable
from polycube.geometry.lattices.base import (
    ROTATIONS,
    TRANSFORMS,
    Cell,
    Lattice,
    Matrix,
    as_shape,
    extent,
    in_plane,
    to_origin,
)
from polycube.geometry.lattices.crossing import cross_legally
from polycube.geometry.limits import MAX_PIECES
from polycube.geometry.piece import Piece, Placement


@dataclass(frozen=True)
class Puzzle(Drawable):
    """Valid once built, though it may have no solution. Pieces in `placed` count towards their pieces' limits."""

    board: Board
    pieces: tuple[Piece, ...]
    _: KW_ONLY
    name: str = "puzzle"
    flip: bool = True  # False: on a one-layer board, pieces turn but never turn over
    placed: tuple[Placement, ...] = ()
    max_holes: int | None = None  # how many optional cells may stay empty
    colour_pairs: frozenset[tuple[int, int]] = frozenset()  # (piece colour, board colour) that may meet
    palette: tuple[tuple[int, int, int], ...] = ()  # red, green and blue of colours 1, 2, ..., for display only

    def __post_init__(self) -> None:
        placed = (
            Placement.of(name, as_shape(cells, self.lattice, f"Placed piece {name}"), colours)
            for name, cells, colours in self.placed
        )
        object.__setattr__(self, "pieces", tuple(self.pieces))
        object.__setattr__(self, "placed", tuple(sorted(placed)))
        object.__setattr__(self, "colour_pairs", frozenset((piece, board) for piece, board in self.colour_pairs))
        if self.max_holes is not None and self.max_holes < 0:
            raise PuzzleError(f"The most holes cannot be {self.max_holes}. Give 0 or more.")
        self._check_pieces()
        self._check_placed()

    @property
    def lattice(self) -> Lattice:
        return self.board.lattice

    @cached_property
    def by_name(self) -> dict[str, Piece]:
        return {piece.name: piece for piece in self.pieces}

    @cached_property
    def motions(self) -> tuple[Matrix, ...]:
        """The ways in which a player may turn a piece."""
        if not self.flip and self.board.normal is not None:
            return in_plane(ROTATIONS, self.board.normal)
        return in_plane(TRANSFORMS) if self.lattice is Lattice.STICKS else ROTATIONS

    def orientations(self, piece: Piece) -> list[Placement]:
        """The piece in each way that it may be turned, at the origin, whether or not it fits."""
        normal = self.board.normal
        if not self.flip and normal is not None and extent(piece.cells, self.lattice)[normal] > 1:
            # Drawn in another plane than the board's: lay it down first.
            poses = (piece.turned(matrix) for matrix in ROTATIONS)
            if lying := next((pose for pose in poses if extent(pose.cells)[normal] == 1), None):
                piece = Piece(piece.name, lying.cells, colours=lying.colours)
        return piece.orientations(self.motions)

    def colours_agree(self, piece_colour: int, board_colour: int) -> bool:
        return not piece_colour or not board_colour or (piece_colour, board_colour) in self.colour_pairs

    def _check_pieces(self) -> None:
        if not 0 < len(self.pieces) <= MAX_PIECES:
            raise PuzzleError(f"The puzzle has {len(self.pieces):,} pieces. Give it from 1 to {MAX_PIECES:,}.")
        name, uses = Counter(piece.name for piece in self.pieces).most_common(1)[0]
        if uses > 1:
            raise PuzzleError(f"{uses} pieces are named {name}. Rename them, or list one with a count.")
        for piece in self.pieces:
            if piece.lattice is not self.lattice:
                raise PuzzleError(
                    f"Piece {piece.name} is made of {piece.lattice} and the board of {self.lattice}. Use one lattice."
                )

    def _check_placed(self) -> None:
        free: set[Cell] = set(self.board.cells)
        for name, copies in Counter(placement.name for placement in self.placed).items():
            if name not in self.by_name:
                raise PuzzleError(f"{name} is placed on the board, but is not one of the pieces. Add or remove it.")
            most = self.by_name[name].most
            if most is not None and copies > most:
                raise PuzzleError(f"Piece {name} is placed {copies} times, and at most {most} may be. Remove one.")
        for name, cells, colours in self.placed:
            where = f"Piece {name}, placed at {list(cells[0])},"
            pose = Placement(name, tuple(to_origin(cells, self.lattice)), colours)
            if pose not in self.orientations(self.by_name[name]):
                raise PuzzleError(f"{where} is not that piece in any position it may take. Check its cells.")
            if not free.issuperset(cells):
                raise PuzzleError(f"{where} leaves the board or overlaps another piece. Move it.")
            beneath = (self.board.colours.get(cell, 0) for cell in cells)
            if not all(map(self.colours_agree, colours, beneath)):
                raise PuzzleError(f"{where} lies on a colour that it may not. Move it.")
            free.difference_update(cells)
        if self.lattice is Lattice.STICKS and not cross_legally(self.placed, self.by_name):
            raise PuzzleError("Two of the placed sticks cross. Move one.")
