"""Making boards, pieces and puzzles. Nothing here imports numba."""

from collections.abc import Iterable
from typing import Any, Literal

import numpy as np

from polycube.errors import PuzzleError
from polycube.formats.puzzle.piece_sets import DEFAULT_PIECES, parse_pieces
from polycube.formats.puzzle.reader import Changes, build_puzzle
from polycube.formats.puzzle.tables import read_piece, read_shape
from polycube.formats.puzzle.writer import board_data, piece_data
from polycube.formats.text.picture import OPTIONAL, REQUIRED, draws_sticks
from polycube.geometry.board import Board
from polycube.geometry.lattices.base import Lattice, as_shape
from polycube.geometry.limits import MAX_CELLS
from polycube.geometry.piece import Piece
from polycube.geometry.puzzle import Puzzle

# A box such as "3x4x5", a picture, a list of cells, or an array indexed [x, y, z] that is true at each cell.
ShapeLike = str | np.ndarray | Iterable[Iterable[int]]
LatticeName = Literal["cubes", "sticks"]


def make_board(shape: ShapeLike, *, lattice: LatticeName | None = None) -> Board:
    """A board. In a picture, `+` is a cell that may stay empty."""
    kind = _lattice(shape, lattice)
    cells, picture = read_shape(_shape_data(shape, "The board"), kind, "The board")
    for mark in picture.marks.values():
        if mark.symbol not in (REQUIRED, OPTIONAL):
            raise PuzzleError(f"{mark.place}: {mark.symbol!r} is not a cell. Use #, or make_puzzle to place pieces.")
    optional = frozenset(cell for cell, mark in picture.marks.items() if mark.symbol == OPTIONAL)
    return Board(tuple(cells), optional=optional, lattice=kind)


def make_piece(
    name: str, shape: ShapeLike, count: int | tuple[int, int | None] | str = 1, *, lattice: LatticeName | None = None
) -> Piece:
    """A piece, used `count` times: a number, a range (least, most), or "any"."""
    copies = ["any" if bound is None else bound for bound in count] if isinstance(count, tuple | list) else str(count)
    table = {"name": name, "shape": _shape_data(shape, f"Piece {name}"), "count": copies}
    return read_piece(table, _lattice(shape, lattice), 1)


def piece_set(spec: str, *, lattice: LatticeName = "cubes") -> tuple[Piece, ...]:
    """Pieces by name, as for --pieces: "pentominoes,square" or "Y:25"."""
    return parse_pieces(spec, _lattice((), lattice))


def make_puzzle(
    board: Board | ShapeLike,
    pieces: str | Piece | Iterable[Piece] = DEFAULT_PIECES,
    *,
    name: str = "puzzle",
    without: str | Iterable[str] = (),
    no_flip: bool = False,
    allow_holes: bool = False,
) -> Puzzle:
    """A puzzle. Letters in a picture of the board place those pieces beforehand."""
    data: dict[str, Any]
    data = board_data(board) if isinstance(board, Board) else {"board": _shape_data(board, "The board")}
    if isinstance(pieces, str):
        data["pieces"] = pieces
        lattices = {parse_pieces(pieces, Lattice(data.get("lattice", _lattice(data["board"], None))))[0].lattice}
    else:
        listed = [pieces] if isinstance(pieces, Piece) else list(pieces)
        if not listed or not all(isinstance(piece, Piece) for piece in listed):
            raise PuzzleError('Give the pieces as text, such as "pentominoes", or as pieces from make_piece.')
        data["piece"] = [piece_data(piece) for piece in listed]
        lattices = {piece.lattice for piece in listed}
    if lattices != {data.setdefault("lattice", str(min(lattices)))}:
        raise PuzzleError("The board and the pieces mix cubes and sticks. Use one lattice.")
    data |= {"name": name, "without": without if isinstance(without, str) else list(without)}
    return build_puzzle(data, Changes(no_flip=no_flip, allow_holes=allow_holes), board_place=None)


def _lattice(shape: ShapeLike, name: str | None) -> Lattice:
    if name is None:
        return Lattice.STICKS if isinstance(shape, str) and draws_sticks(shape) else Lattice.CUBES
    if name not in list(Lattice):
        raise PuzzleError(f'The lattice cannot be {name!r}. Give "cubes" or "sticks".')
    return Lattice(name)


def _shape_data(shape: ShapeLike, owner: str) -> str | list[list[int]]:
    if isinstance(shape, str):
        return shape
    if isinstance(shape, np.ndarray):
        if shape.ndim not in (2, 3) or not ((shape == 0) | (shape == 1)).all():
            raise PuzzleError(
                f"{owner}: an array needs two or three axes, with 1 at each cell and 0 elsewhere. "
                "If it lists coordinates, pass array.tolist()."
            )
        shape = np.argwhere(shape)[: MAX_CELLS + 1].tolist()
    return [list(cell) for cell in as_shape(shape, Lattice.CUBES, owner)]
