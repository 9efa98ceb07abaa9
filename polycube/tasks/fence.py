"""Setting up a fence problem from what a user gives."""

from collections.abc import Iterable

from polycube.errors import PuzzleError, option
from polycube.fences.problem import FenceProblem, Outline
from polycube.geometry.piece import Piece
from polycube.library.loading import load_puzzle


def fence_problem(
    pieces: str | Iterable[Piece] | None, inside: str, outside: str, *, without: str | None = None, flip: bool = True
) -> FenceProblem:
    """`pieces` is as for a puzzle: sets by name, a puzzle's file, or the pieces themselves."""
    if pieces is None or isinstance(pieces, str):
        puzzle = load_puzzle("8x8", pieces=pieces, without=without, no_flip=not flip)  # only its pieces are wanted
        pieces, flip = puzzle.pieces, puzzle.flip
    chosen = tuple(pieces)
    if not all(isinstance(piece, Piece) for piece in chosen):
        raise PuzzleError("A fence takes the names of sets, or a list of pieces. Make each with make_piece.")
    return FenceProblem(chosen, _outline("inside", inside), _outline("outside", outside), flip)


def _outline(name: str, word: str) -> Outline:
    if word not in list(Outline):
        raise PuzzleError(f"{option(name, word)} is not an outline. Give {' or '.join(Outline)}.")
    return Outline(word)
