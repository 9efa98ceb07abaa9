"""The pieces of a puzzle that are not yet on its board."""

from collections import Counter
from dataclasses import replace

from polycube.geometry.piece import Piece
from polycube.geometry.puzzle import Puzzle


def spare_pieces(puzzle: Puzzle) -> tuple[Piece, ...]:
    """Each with its counts lowered by the copies that are placed. Those with none left are left out."""
    placed = Counter(placement.name for placement in puzzle.placed)
    left = (
        replace(
            piece,
            least=max(piece.least - placed[piece.name], 0),
            most=None if piece.most is None else piece.most - placed[piece.name],
        )
        for piece in puzzle.pieces
    )
    return tuple(piece for piece in left if piece.most != 0)
