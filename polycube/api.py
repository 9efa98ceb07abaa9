"""The Python API: build a puzzle, then count or list its solutions."""

from collections.abc import Generator, Hashable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypeVar

import numpy as np

from polycube import files
from polycube.cover import solve as cover
from polycube.cover.problem import ExactCover
from polycube.errors import PuzzleError
from polycube.formats.knuth.writer import to_dlx
from polycube.formats.puzzle.piece_sets import DEFAULT_PIECES, parse_pieces
from polycube.formats.puzzle.reader import Changes, build_puzzle
from polycube.formats.puzzle.tables import read_piece, read_shape
from polycube.formats.puzzle.writer import board_data, piece_data, to_toml
from polycube.formats.text.picture import OPTIONAL, REQUIRED, draws_sticks
from polycube.geometry.board import Board
from polycube.geometry.checker import faults
from polycube.geometry.lattices.base import Lattice, as_shape
from polycube.geometry.limits import MAX_CELLS
from polycube.geometry.piece import Piece, Placement
from polycube.geometry.puzzle import Puzzle
from polycube.geometry.solution import Solution
from polycube.library.loading import load_puzzle
from polycube.solving import solve as search
from polycube.solving.solve import Result

__all__ = ["Board", "Piece", "Placement", "Puzzle", "PuzzleError", "Result", "Solution", "faults", "load"]
__all__ += ["count", "make_board", "make_piece", "make_puzzle", "piece_set", "save", "solutions", "solve"]
__all__ += ["count_exact_covers", "exact_covers"]

# A box such as "3x4x5", a picture, a list of cells, or an array indexed [x, y, z] that is true at each cell.
ShapeLike = str | np.ndarray | Iterable[Iterable[int]]
LatticeName = Literal["cubes", "sticks"]
SymmetryName = Literal["all", "rotations", "none"]
Label = TypeVar("Label")
Bounds = Mapping[Any, tuple[int, int | None]]


def load(
    source: str | Path,
    *,
    pieces: str | Iterable[str] | None = None,
    without: str | Iterable[str] | None = None,
    no_flip: bool = False,
    allow_holes: bool = False,
    problem: int | None = None,
) -> Puzzle:
    """A box, a catalogue name or a file, changed as by the command's flags of the same names."""
    wanted, unwanted = (
        names if names is None or isinstance(names, str) else ",".join(names) or None for names in (pieces, without)
    )
    return load_puzzle(
        source, pieces=wanted, without=unwanted, no_flip=no_flip, allow_holes=allow_holes, problem=problem
    )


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


def save(puzzle: Puzzle | str | Path, path: str | Path) -> None:
    """Write a puzzle file (.toml) or the exact cover problem in Knuth's format (.dlx)."""
    writers = {".toml": to_toml, ".dlx": to_dlx}
    path = Path(path)
    if path.suffix.lower() not in writers:
        raise PuzzleError(f"Cannot save a puzzle as {path}. End the name with .toml or .dlx.")
    files.write_text(path, writers[path.suffix.lower()](_puzzle(puzzle)))


def solve(
    puzzle: Puzzle | str | Path,
    *,
    symmetry: SymmetryName = "all",
    show: int = 1,
    limit: int | None = None,
    time_limit: float | None = None,
    engine: str = "auto",
    threads: int | None = None,
) -> Result:
    """Count the solutions and keep the first `show`. The result says whether a limit cut the count short."""
    return search.solve(
        _puzzle(puzzle),
        symmetry=symmetry,
        show=show,
        limit=limit,
        time_limit=time_limit,
        engine=engine,
        threads=threads,
    )


def count(puzzle: Puzzle | str | Path, *, symmetry: SymmetryName = "all") -> int:
    """The number of distinct solutions."""
    return solve(puzzle, symmetry=symmetry, show=0).distinct


def solutions(
    puzzle: Puzzle | str | Path, *, symmetry: SymmetryName = "all", engine: str = "auto", threads: int | None = None
) -> Generator[Solution, None, None]:
    """The distinct solutions in a fixed order, found as they are asked for."""
    return search.solutions(_puzzle(puzzle), symmetry=symmetry, engine=engine, threads=threads)


def exact_covers(
    options: Mapping[Label, Iterable[Hashable]], *, secondary: Iterable[Hashable] = (), bounds: Bounds | None = None
) -> Iterator[list[Label]]:
    """Each choice of options, by their labels, that covers every item once.

    A `secondary` item is covered at most once, and an item in `bounds` from least to most times.
    """
    problem, labels = _problem(options, secondary, bounds or {}), list(options)
    return ([labels[index] for index in sorted(chosen)] for chosen in cover.covers(problem))


def count_exact_covers(
    options: Mapping[Any, Iterable[Hashable]], *, secondary: Iterable[Hashable] = (), bounds: Bounds | None = None
) -> int:
    """How many choices `exact_covers` would give."""
    return cover.count_covers(_problem(options, secondary, bounds or {})).total


def _problem(options: Mapping[Any, Iterable[Hashable]], secondary: Iterable[Hashable], bounds: Bounds) -> ExactCover:
    if not isinstance(options, Mapping):
        raise PuzzleError("Give the options as a dict from labels to items, such as dict(enumerate(options)).")
    numbers: dict[Hashable, int] = {item: number for number, item in enumerate(bounds)}
    rows = [[numbers.setdefault(item, len(numbers)) for item in items] for items in options.values()]
    for label, row in zip(options, rows, strict=True):
        if not row or len(set(row)) < len(row):
            raise PuzzleError(f"Option {label!r} must list one or more items, each once.")
    limits: Bounds = {**dict.fromkeys(secondary, (0, 1)), **bounds}
    ranges: Sequence[tuple[int, int | None]] = [limits.get(item, (1, 1)) for item in numbers]
    return ExactCover.from_options(rows, [least for least, _ in ranges], [most for _, most in ranges])


def _puzzle(puzzle: Puzzle | str | Path) -> Puzzle:
    if isinstance(puzzle, str | Path):
        return load(puzzle)
    if not isinstance(puzzle, Puzzle):
        raise PuzzleError(f"A {type(puzzle).__name__} is not a puzzle. Make one with make_puzzle or load.")
    return puzzle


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
